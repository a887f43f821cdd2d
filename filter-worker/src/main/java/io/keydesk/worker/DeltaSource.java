package io.keydesk.worker;

import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.raise_error;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.functions.when;

import io.delta.kernel.Snapshot;
import io.delta.kernel.SnapshotBuilder;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.files.ParsedLogData;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import io.keydesk.spec.governance.FilterLease;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A version of a Delta table. Kernel reads the log, and Spark's own Parquet reader the files. Delta's reader for Spark cannot be given
 * single files, nor a catalog-managed table by its path.
 */
final class DeltaSource implements Source<DeltaSource.Added> {
    private static final String FILE = "keydesk_file";
    private static final String PARTITIONS = "keydesk_partitions";

    /** @param partitionValues by the columns' physical names. A value may be null */
    record Added(
            Path path,
            Map<String, String> partitionValues,
            @Nullable DeletionVectorDescriptor deletions) {
        /** Returns the path as Spark spells it in the column {@code _metadata.file_path}. */
        String asSparkSpellsIt() {
            return new Path(path.toString()).toUri().toString();
        }
    }

    private final SourceFolders folders;
    private final Engine engine;
    private final Snapshot snapshot;
    private final DeltaColumns columns;

    DeltaSource(FilterLease lease, Map<String, String> key) {
        this.folders = new SourceFolders(lease.sourceFolders());
        this.engine = DefaultEngine.create(KeyedFileSystem.configurationFor(key));
        long version = requireNonNull(lease.deltaVersion());
        SnapshotBuilder builder =
                TableManager.loadSnapshot(folders.root().toString()).atVersion(version);
        if (lease.stagedCommits() != null) {
            builder = builder.withMaxCatalogVersion(version)
                    .withLogData(lease.stagedCommits().stream()
                            .map(commit -> ParsedLogData.forFileStatus(FileStatus.of(
                                    folders.root() + "/_delta_log/_staged_commits/" + commit.fileName(),
                                    commit.size(),
                                    commit.modified())))
                            .toList());
        }
        this.snapshot = builder.build(engine);
        this.columns = new DeltaColumns(snapshot, lease);
    }

    @Override
    public String version() {
        return String.valueOf(snapshot.getVersion());
    }

    @Override
    public List<DataFile<Added>> files() throws IOException {
        List<DataFile<Added>> files = new ArrayList<>();
        String layout = columns.digest();
        try (CloseableIterator<FilteredColumnarBatch> batches =
                snapshot.getScanBuilder().build().getScanFiles(engine)) {
            while (batches.hasNext()) {
                batches.next().getRows().forEachRemaining(row -> {
                    AddFile add = new AddFile(row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL));
                    Added file = new Added(
                            folders.checkInside(new Path(folders.root(), new Path(URI.create(add.getPath())))),
                            VectorUtils.toJavaMap(add.getPartitionValues()),
                            add.getDeletionVector().orElse(null));
                    files.add(DataFile.of(
                            file,
                            add.getSize(),
                            layout,
                            file.path(),
                            add.getSize(),
                            add.getModificationTime(),
                            new TreeMap<>(file.partitionValues()),
                            add.getDeletionVector().map(DeletionVectorDescriptor::getUniqueId)));
                });
            }
        }
        return files;
    }

    @Override
    public void read(SparkSession spark, List<Added> files, Map<String, String> key, Consumer<Dataset<Row>> action) {
        // With this option Spark takes no values from the names of folders. The log has the true ones.
        Dataset<Row> rows = ParquetSource.reader(spark, columns.inFiles(), key)
                .option("recursiveFileLookup", "true")
                .parquet(files.stream().map(file -> file.path().toString()).toArray(String[]::new));
        Column metadata = rows.metadataColumn("_metadata");
        if (files.stream().anyMatch(file -> file.deletions() != null)) {
            rows = rows.filter(not(udf(new DeletedRows(folders, files, key), DataTypes.BooleanType)
                    .apply(metadata.getField("file_path"), metadata.getField("row_index"))));
        }
        if (!snapshot.getPartitionColumnNames().isEmpty()) {
            rows = rows.withColumn(FILE, metadata.getField("file_path"))
                    .join(broadcast(partitionsOf(spark, files)), FILE, "left");
        }
        // The join must never turn a file that it does not find into rows without partition values.
        Column partitions = when(
                        col(PARTITIONS).isNull(), raise_error(lit("A file was not matched with its partition.")))
                .otherwise(col(PARTITIONS));
        action.accept(rows.select(columns.logical(partitions)));
    }

    private static Dataset<Row> partitionsOf(SparkSession spark, List<Added> files) {
        StructType schema = new StructType()
                .add(FILE, DataTypes.StringType)
                .add(PARTITIONS, DataTypes.createMapType(DataTypes.StringType, DataTypes.StringType));
        return spark.createDataFrame(
                files.stream()
                        .map(file -> RowFactory.create(file.asSparkSpellsIt(), file.partitionValues()))
                        .toList(),
                schema);
    }
}
