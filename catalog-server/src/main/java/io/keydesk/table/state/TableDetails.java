package io.keydesk.table.state;

import io.keydesk.core.Kind;
import io.keydesk.core.StoragePath;
import io.keydesk.object.Details;
import io.keydesk.object.DetailsType;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * The details of a table, a staging table or a view. What a commit can change is in {@link TableState}.
 *
 * @param format null, like the location, for a view that is only a definition
 * @param earlier the folders that the table has moved from and keeps; null or empty if it never moved
 * @param formatId the UUID in an Iceberg table's own metadata; null for other formats, and for metadata that has none
 * @param copy null for a table's own details, which are the only ones that are stored
 */
public record TableDetails(
        TableType type,
        @Nullable DataFormat format,
        @Nullable StoragePath location,
        @Nullable List<StoragePath> earlier,
        @Nullable UUID formatId,
        @Nullable FilteredCopy copy)
        implements Details {
    @Component
    static final class Type extends DetailsType {
        Type() {
            super(TableDetails.class, Kind.TABLE, Kind.STAGING_TABLE);
        }
    }

    public TableDetails(TableType type, @Nullable DataFormat format, @Nullable StoragePath location) {
        this(type, format, location, null, null, null);
    }

    /** Whatever its table is, a filtered copy shows as an external Delta table. */
    public static TableDetails ofCopy(StoragePath folder, FilteredCopy copy) {
        return new TableDetails(TableType.EXTERNAL, DataFormat.DELTA, folder, null, null, copy);
    }

    @Override
    public boolean showsCopy() {
        return copy != null;
    }

    public TableDetails withFormatId(@Nullable UUID id) {
        return new TableDetails(type, format, location, earlier, id, copy);
    }

    public TableDetails movedTo(StoragePath folder) {
        return new TableDetails(type, format, folder, folders(), formatId, copy);
    }

    @Override
    public List<StoragePath> folders() {
        return Stream.concat(
                        Stream.ofNullable(location), Stream.ofNullable(earlier).flatMap(List::stream))
                .toList();
    }

    @Override
    public boolean holdsData() {
        return type.hasFiles();
    }

    @Override
    public boolean placedByClient() {
        return type == TableType.EXTERNAL && copy == null;
    }

    @Override
    public boolean isReadByListing() {
        return format != DataFormat.DELTA && format != DataFormat.ICEBERG;
    }
}
