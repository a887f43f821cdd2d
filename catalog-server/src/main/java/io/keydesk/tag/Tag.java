package io.keydesk.tag;

import static java.util.Objects.requireNonNullElse;

import io.keydesk.core.Failure;
import io.keydesk.core.Name;
import io.keydesk.core.Stamp;
import io.keydesk.core.TextLimits;
import io.keydesk.lineage.ColumnIds;
import io.keydesk.lineage.EdgeDetails;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A tag as it is stored.
 *
 * @param column null for a tag on the object itself
 * @param columnType the column's type when it got the tag, or null if that was not recorded
 * @param value is empty if the tag has none
 */
public record Tag(
        long id,
        UUID securableId,
        EdgeDetails.@Nullable ColumnRef column,
        @Nullable String columnType,
        TagKey key,
        String value,
        Stamp set) {
    private static final int MAX_VALUE_LENGTH = 1000;

    static String checkValue(@Nullable String value) {
        if (value != null && value.length() > MAX_VALUE_LENGTH) {
            throw Failure.invalid("A tag's value is longer than the limit of 1,000 characters.");
        }
        TextLimits.checkLabel("A tag's value", value);
        return requireNonNullElse(value, "");
    }

    /** Returns the column's name, or null for a tag on the object itself. */
    public @Nullable String columnName() {
        return column == null ? null : column.name();
    }

    /** A tag on a column that has been dropped keeps the name that the column had, since files may still hold its values. */
    Tag withCurrentName(ColumnIds columns) {
        return column == null
                ? this
                : new Tag(
                        id,
                        securableId,
                        new EdgeDetails.ColumnRef(columns.currentName(column).orElse(column.name()), column.id()),
                        columnType,
                        key,
                        value,
                        set);
    }

    /** @param columnName null for the object itself */
    boolean isOn(@Nullable String columnName) {
        return column == null
                ? columnName == null
                : columnName != null && Name.fold(column.name()).equals(Name.fold(columnName));
    }

    @Override
    public String toString() {
        return value.isEmpty() ? key.toString() : key + "=" + value;
    }
}
