package io.keydesk.policy;

import com.google.common.collect.Streams;
import io.keydesk.identity.Principal;
import io.keydesk.policy.filter.Condition;
import io.keydesk.policy.filter.Reader;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a policy says. It is stored as JSON, so the names of its components must not change.
 *
 * @param tableTag null for every table in reach
 * @param columns the columns that the mask names, which is empty without a mask or with a tag
 * @param pinned each column that a table's own policy names, as it was when the policy was set
 */
record PolicyRule(
        List<UUID> to,
        List<UUID> except,
        @Nullable TagTest tableTag,
        @Nullable Condition rowFilter,
        @Nullable Mask mask,
        List<String> columns,
        @Nullable TagTest columnTag,
        List<PinnedColumn> pinned,
        @Nullable String comment) {
    /**
     * @param id the table format's, or null if it has none
     * @param type null if it was not recorded
     */
    record PinnedColumn(
            String name, @Nullable Long id, @Nullable String type) {}

    boolean isFor(Reader reader) {
        return (to.contains(Principal.EVERYONE) || to.stream().anyMatch(reader.possibly()::contains))
                && except.stream().noneMatch(reader.surely()::contains);
    }

    /** Returns the principals to whom it does harm to belong. A reader must not be able to leave one of them unnoticed. */
    Stream<UUID> restrictingPrincipals() {
        return Stream.concat(to.stream(), Stream.ofNullable(rowFilter).flatMap(filter -> filter.groups(true)));
    }

    Stream<UUID> allPrincipals() {
        return Streams.concat(
                restrictingPrincipals(),
                except.stream(),
                Stream.ofNullable(rowFilter).flatMap(filter -> filter.groups(false)));
    }

    Stream<String> namedColumns() {
        return Stream.concat(columns.stream(), Stream.ofNullable(rowFilter).flatMap(Condition::columns));
    }

    PolicyRule withPinned(List<PinnedColumn> columnsNow) {
        return new PolicyRule(to, except, tableTag, rowFilter, mask, columns, columnTag, columnsNow, comment);
    }
}
