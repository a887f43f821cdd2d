package io.keydesk.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import io.keydesk.core.Failure;
import io.keydesk.core.Name;
import io.keydesk.core.StoragePath;
import io.keydesk.db.StoredJson;
import io.keydesk.object.Securable;
import io.keydesk.storage.ManagedStorage;
import io.keydesk.table.column.Column;
import io.keydesk.table.column.PlainTypes;
import io.keydesk.table.state.DataFormat;
import io.keydesk.table.state.TableDetails;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * All that decides the rows of a filtered copy. Its id is a digest of that, so readers with equal results share a copy, and no change
 * of a policy, a tag or a column can lead a reader to a copy that was built for another result.
 *
 * @param filter Spark SQL, in which each column is called {@code c} and its position
 * @param flaw why the copy cannot be built, or null if it can
 */
public record CopyRecipe(
        UUID id,
        StoragePath folder,
        List<Output> columns,
        String filter,
        @Nullable String flaw) {
    private static final Set<DataFormat> FORMATS = Set.of(DataFormat.DELTA, DataFormat.ICEBERG, DataFormat.PARQUET);

    /**
     * One column of the copy.
     *
     * @param field its name and type, as a Delta schema writes them
     * @param formatId the id that the source's format gives it, if any
     * @param named whether a policy relies on it, so that the worker must not take its absence from a file for nulls
     */
    public record Output(
            ObjectNode field,
            @Nullable Long formatId,
            boolean named,
            @Nullable Mask mask,
            @Nullable String hashKey) {
        /** Leaves out the key, so that it cannot reach a log. */
        @Override
        public String toString() {
            return field.toString();
        }
    }

    static CopyRecipe of(
            Securable table, List<Column> columns, List<TablePolicies.Demand> demands, StoragePath managedStorage) {
        TableColumns known = new TableColumns(columns);
        String flaw = flawOfTable(table, columns, managedStorage)
                .or(() -> demands.stream()
                        .flatMap(demand -> known.flawIn(demand).stream())
                        .findFirst())
                .orElse(null);
        List<Output> outputs = flaw == null
                ? columns.stream().map(column -> output(column, known, demands)).toList()
                : List.of();
        String filter = flaw != null
                ? "false"
                : demands.stream()
                        .map(demand -> known.filters().write(demand.filter()))
                        .filter(sql -> !sql.equals("true"))
                        .distinct()
                        .sorted()
                        .reduce((one, other) -> one + " AND " + other)
                        .orElse("true");
        String digested = StoredJson.write(List.of(table.id(), managedStorage, filter, outputs));
        UUID id = UUID.nameUUIDFromBytes(
                Hashing.sha256().hashString(digested, UTF_8).asBytes());
        return new CopyRecipe(
                id,
                managedStorage.resolve(ManagedStorage.FILTERED, table.id().toString(), id.toString()),
                outputs,
                filter,
                flaw);
    }

    /** Says why no copy of this table can be built, whatever the policies ask. */
    static Optional<String> flawOfTable(Securable table, List<Column> columns, StoragePath managedStorage) {
        DataFormat format = table.details(TableDetails.class).format();
        if (format == null || !FORMATS.contains(format)) {
            return Optional.of(
                    "Filtered copies are made of Delta, Iceberg and Parquet tables, and this one is " + format + ".");
        }
        if (Stream.of(table.folder(), managedStorage).anyMatch(folder -> !folder.isS3() && !folder.isLocal())) {
            return Optional.of("Filtered copies are made only in S3 and on a local disk.");
        }
        if (managedStorage.isLocal() && !table.folder().isLocal()) {
            return Optional.of("The table is in S3, and its copies would lie on the server's disk."
                    + " Give its catalog or schema a storage root in S3.");
        }
        if (columns.isEmpty()) {
            return Optional.of("The catalog does not know the table's columns.");
        }
        if (hasNamesThatEnginesConfuse(columns)) {
            return Optional.of("Two of the table's columns have names that differ only in letter case.");
        }
        return columns.stream()
                .filter(column -> PlainTypes.of(column).isEmpty())
                .findFirst()
                .map(column ->
                        "The column " + Failure.quote(column.name()) + " has a type that a Delta table cannot hold.");
    }

    /** An engine that takes the long s for an s would read one column under both names, and only one of them would be masked. */
    private static boolean hasNamesThatEnginesConfuse(List<Column> columns) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        return !columns.stream().allMatch(column -> seen.add(column.name().toLowerCase(Locale.ROOT)));
    }

    /**
     * A mask that does not suit the column's type gives way to NULL, which suits all. Of equal masks, the outermost gives its key. A hash
     * tells a reader who can try values more than their last characters do, so a HASH below another object's LAST_4 becomes REDACT.
     */
    private static Output output(Column column, TableColumns known, List<TablePolicies.Demand> demands) {
        String name = Name.fold(column.name());
        PolicyRule.PinnedColumn now = known.find(name).orElseThrow();
        Mask strictest = null;
        String hashKey = null;
        UUID strictestIsOn = null;
        boolean named = false;
        for (TablePolicies.Demand demand : demands) {
            named |= demand.filter().columns().map(Name::fold).anyMatch(name::equals);
            if (demand.masked().stream()
                    .anyMatch(masked -> Name.fold(masked.name()).equals(name))) {
                Mask wanted = requireNonNull(demand.policy().rule().mask());
                Mask mask = wanted.suits(requireNonNull(now.type())) ? wanted : Mask.NULL;
                if (mask == Mask.HASH
                        && strictest == Mask.LAST_4
                        && !demand.policy().securableId().equals(strictestIsOn)) {
                    mask = Mask.REDACT;
                }
                if (strictest == null || mask.compareTo(strictest) < 0) {
                    strictest = mask;
                    strictestIsOn = demand.policy().securableId();
                    hashKey = mask == Mask.HASH ? demand.policy().hashKey() : null;
                }
            }
        }
        return new Output(
                PlainTypes.field(column.name(), PlainTypes.of(column).orElseThrow()),
                now.id(),
                named || strictest != null,
                strictest,
                hashKey);
    }
}
