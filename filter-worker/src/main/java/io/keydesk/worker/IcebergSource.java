package io.keydesk.worker;

import static java.util.Objects.requireNonNull;

import io.keydesk.spec.governance.FilterLease;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.spark.ScanTaskSetManager;
import org.apache.iceberg.spark.SparkTableCache;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A version of an Iceberg table. Iceberg's own reader is given chosen files with their deletes, as it is for a compaction. */
final class IcebergSource implements Source<FileScanTask> {
    /** Opens only files in the table's folders. */
    private static final class ConfinedFiles extends HadoopFileIO {
        private final SourceFolders folders;

        ConfinedFiles(SourceFolders folders, Map<String, String> key) {
            super(KeyedFileSystem.configurationFor(key));
            this.folders = folders;
        }

        @Override
        public InputFile newInputFile(String location) {
            folders.checkInside(new Path(location));
            return super.newInputFile(location);
        }

        @Override
        public InputFile newInputFile(String location, long length) {
            folders.checkInside(new Path(location));
            return super.newInputFile(location, length);
        }
    }

    private final SourceFolders folders;
    private final TableMetadata metadata;
    private final Table table;

    IcebergSource(FilterLease lease, Map<String, String> key) {
        this.folders = new SourceFolders(lease.sourceFolders());
        this.metadata = TableMetadataParser.read(new ConfinedFiles(folders, key), requireNonNull(lease.metadataFile()));
        this.table = open(key);
        for (FilterLease.LeasedColumn column : lease.columns()) {
            Types.NestedField field = table.schema().findField(column.name());
            if (field == null || !Long.valueOf(field.fieldId()).equals(column.formatId())) {
                throw Unbuildable.columnDiffers(column.name());
            }
        }
    }

    /** A table's properties can name classes for its readers to load. Of them all, a reader needs only the mapping of names. */
    private Table open(Map<String, String> key) {
        Set<String> unwanted = new HashSet<>(metadata.properties().keySet());
        unwanted.remove("schema.name-mapping.default");
        TableMetadata plain = TableMetadata.buildFrom(metadata)
                .removeProperties(unwanted)
                .discardChanges()
                .withMetadataLocation(metadata.metadataFileLocation())
                .build();
        ConfinedFiles files = new ConfinedFiles(folders, key);
        return new BaseTable(
                new StaticTableOperations(plain, files, LocationProviders.locationsFor(plain.location(), Map.of())),
                "source",
                report -> {});
    }

    @Override
    public String version() {
        Snapshot current = table.currentSnapshot();
        return current == null ? "0" : String.valueOf(current.snapshotId());
    }

    @Override
    public List<DataFile<FileScanTask>> files() throws IOException {
        List<DataFile<FileScanTask>> files = new ArrayList<>();
        int layout = Objects.hash(table.schema().asStruct().toString(), table.properties());
        try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
            for (FileScanTask task : tasks) {
                folders.checkInside(new Path(task.file().location()));
                List<String> deletes = task.deletes().stream()
                        .map(file -> folders.checkInside(new Path(file.location())) + "@" + file.contentOffset())
                        .sorted()
                        .toList();
                files.add(DataFile.of(task, task.length(), layout, task.file().location(), task.length(), deletes));
            }
        }
        return files;
    }

    @Override
    public void read(
            SparkSession spark, List<FileScanTask> files, Map<String, String> key, Consumer<Dataset<Row>> action) {
        String id = UUID.randomUUID().toString();
        Table current = open(key);
        SparkTableCache.get().add(id, current);
        ScanTaskSetManager.get().stageTasks(current, id, files);
        try {
            action.accept(spark.read().format("iceberg").load(id));
        } finally {
            ScanTaskSetManager.get().removeTasks(current, id);
            SparkTableCache.get().remove(id);
        }
    }
}
