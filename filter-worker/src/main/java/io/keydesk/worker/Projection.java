package io.keydesk.worker;

import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.concat;
import static org.apache.spark.sql.functions.date_trunc;
import static org.apache.spark.sql.functions.length;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.right;
import static org.apache.spark.sql.functions.trunc;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.functions.when;

import io.keydesk.spec.governance.FilterLease;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Turns a source's rows into a copy's: it takes only the columns that the lease names, filters by their true values, and then masks. */
final class Projection {
    private static final String STARS = "****";
    private static final int SHOWN_CHARACTERS = 4;

    private Projection() {}

    static StructType schemaOf(FilterLease lease) {
        return new StructType(lease.columns().stream()
                .map(column -> new StructField(column.name(), DataType.fromJson(column.type()), true, Metadata.empty()))
                .toArray(StructField[]::new));
    }

    /** Finds a column of the lease, which must have the type that the policies were checked against. */
    static StructField find(StructType schema, FilterLease.LeasedColumn column) {
        return Stream.of(schema.fields())
                .filter(field -> field.name().equalsIgnoreCase(column.name())
                        && DataType.equalsIgnoreCaseAndNullability(field.dataType(), DataType.fromJson(column.type())))
                .findFirst()
                .orElseThrow(() -> Unbuildable.columnDiffers(column.name()));
    }

    static Column column(String name) {
        return col("`" + name.replace("`", "``") + "`");
    }

    /** The result has no metadata at any depth, since Spark would write that into each file's footer, and it can hold values. */
    static Dataset<Row> apply(FilterLease lease, Dataset<Row> source) {
        List<FilterLease.LeasedColumn> columns = lease.columns();
        StructField[] plain = schemaOf(lease).fields();
        Column[] numbered = new Column[plain.length];
        Column[] masked = new Column[plain.length];
        for (int index = 0; index < plain.length; index++) {
            DataType type = plain[index].dataType();
            numbered[index] =
                    column(find(source.schema(), columns.get(index)).name()).as("c" + index);
            masked[index] = mask(col("c" + index), columns.get(index), type)
                    .cast(type)
                    .as(plain[index].name(), Metadata.empty());
        }
        return source.select(numbered).filter(lease.filter()).select(masked);
    }

    /** A null stays null under every mask. */
    private static Column mask(Column value, FilterLease.LeasedColumn column, DataType type) {
        if (column.mask() == null) {
            return value;
        }
        return switch (column.mask()) {
            case "NULL" -> lit(null);
            case "REDACT" -> when(value.isNotNull(), STARS);
            case "HASH" ->
                udf(new KeyedHash(requireNonNull(column.hashKey())), type).apply(value);
            // The last four characters of a shorter text would be all of it.
            case "LAST_4" ->
                when(length(value).gt(SHOWN_CHARACTERS), concat(lit(STARS), right(value, lit(SHOWN_CHARACTERS))))
                        .when(value.isNotNull(), STARS);
            case "YEAR" -> type.equals(DataTypes.DateType) ? trunc(value, "year") : date_trunc("year", value);
            default ->
                throw new Unbuildable(
                        "The worker is older than the server, and does not know the mask " + column.mask() + ".");
        };
    }
}
