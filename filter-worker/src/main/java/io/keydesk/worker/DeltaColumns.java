package io.keydesk.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.nullif;

import com.google.common.hash.Hashing;
import io.delta.kernel.Snapshot;
import io.keydesk.spec.governance.FilterLease;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Finds a lease's columns in a Delta table, under the names or ids that column mapping gives them in the files. */
final class DeltaColumns {
    private static final String ID = "delta.columnMapping.id";
    private static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";

    private final List<StructField> fields = new ArrayList<>();
    private final Set<String> partitionColumns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final String mode;

    DeltaColumns(Snapshot snapshot, FilterLease lease) {
        this.mode = snapshot.getTableProperties()
                .getOrDefault("delta.columnMapping.mode", "none")
                .toLowerCase(Locale.ROOT);
        partitionColumns.addAll(snapshot.getPartitionColumnNames());
        StructType schema =
                (StructType) DataType.fromJson(snapshot.getMetadata().getSchemaString());
        for (FilterLease.LeasedColumn column : lease.columns()) {
            StructField field = Projection.find(schema, column);
            if (column.formatId() != null
                    && (!field.metadata().contains(ID) || field.metadata().getLong(ID) != column.formatId())) {
                throw Unbuildable.columnDiffers(column.name());
            }
            fields.add(field);
        }
    }

    /** Changes when the same files would give other rows, as when a nested field is dropped and added again. */
    String digest() {
        return Hashing.sha256()
                .hashString(
                        physical(new StructType(fields.toArray(StructField[]::new)))
                                .json(),
                        UTF_8)
                .toString();
    }

    /** Returns the schema with which the files are read. */
    StructType inFiles() {
        return new StructType(fields.stream()
                .filter(field -> !partitionColumns.contains(field.name()))
                .map(this::physical)
                .toArray(StructField[]::new));
    }

    /**
     * Returns the columns under their own names. A cast renames nested fields by their places.
     *
     * @param partitions the map of a row's partition values, in which the empty text means null
     */
    Column[] logical(Column partitions) {
        return fields.stream()
                .map(field -> {
                    String name = physical(field).name();
                    Column value = partitionColumns.contains(field.name())
                            ? nullif(partitions.getItem(name), lit(""))
                            : Projection.column(name);
                    return value.cast(field.dataType().asNullable()).as(field.name());
                })
                .toArray(Column[]::new);
    }

    private StructField physical(StructField field) {
        Metadata id = mode.equals("id")
                ? new MetadataBuilder()
                        .putLong("parquet.field.id", field.metadata().getLong(ID))
                        .build()
                : Metadata.empty();
        return new StructField(
                mode.equals("none") ? field.name() : field.metadata().getString(PHYSICAL_NAME),
                physical(field.dataType()),
                true,
                id);
    }

    private DataType physical(DataType type) {
        if (type instanceof StructType struct) {
            return new StructType(Stream.of(struct.fields()).map(this::physical).toArray(StructField[]::new));
        }
        if (type instanceof ArrayType array) {
            return new ArrayType(physical(array.elementType()), true);
        }
        return type instanceof MapType map
                ? new MapType(physical(map.keyType()), physical(map.valueType()), true)
                : type;
    }
}
