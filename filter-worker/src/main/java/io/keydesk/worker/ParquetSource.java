package io.keydesk.worker;

import io.keydesk.spec.governance.FilterLease;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.types.StructType;

/** A folder of Parquet files, perhaps in partition folders such as {@code region=EU}. */
final class ParquetSource implements Source<FileStatus> {
    /** This matches what Spark passes over: markers, checksums and hidden folders. */
    private static final Pattern NOT_DATA = Pattern.compile("(?s)(.*/)?(\\.[^/]*|_[^/=]*|[^/]*\\._COPYING_)(/.*)?");

    private final FilterLease lease;
    private final Path root;
    private final Configuration configuration;
    private final Instant listedAt = Instant.now().truncatedTo(ChronoUnit.SECONDS);

    ParquetSource(FilterLease lease, Map<String, String> key) {
        this.lease = lease;
        this.root = new SourceFolders(lease.sourceFolders()).root();
        this.configuration = KeyedFileSystem.configurationFor(key);
    }

    /** Plain files have no version, so this is the time of the listing. */
    @Override
    public String version() {
        return listedAt.toString();
    }

    @Override
    public List<DataFile<FileStatus>> files() throws IOException {
        List<DataFile<FileStatus>> files = new ArrayList<>();
        RemoteIterator<LocatedFileStatus> listing;
        try {
            listing = root.getFileSystem(configuration).listFiles(root, /* recursive= */ true);
        } catch (FileNotFoundException nothingIsWrittenYet) {
            return files;
        }
        while (listing.hasNext()) {
            FileStatus file = listing.next();
            if (file.getLen() > 0 && !NOT_DATA.matcher(pathInTable(file)).matches()) {
                files.add(DataFile.of(file, file.getLen(), file.getPath(), file.getLen(), file.getModificationTime()));
            }
        }
        return files;
    }

    private String pathInTable(FileStatus file) {
        return file.getPath().toUri().getPath().substring(root.toUri().getPath().length() + 1);
    }

    @Override
    public void read(SparkSession spark, List<FileStatus> files, Map<String, String> key, Consumer<Dataset<Row>> action)
            throws IOException {
        Configuration current = KeyedFileSystem.configurationFor(key);
        for (FileStatus file : files) {
            checkHasRequiredColumns(file, current);
        }
        action.accept(reader(spark, Projection.schemaOf(lease), key)
                .option("basePath", root.toString())
                .parquet(files.stream().map(file -> file.getPath().toString()).toArray(String[]::new)));
    }

    /** Returns a reader of single files, in whose names a star or a bracket is a character like any other. */
    static DataFrameReader reader(SparkSession spark, StructType schema, Map<String, String> key) {
        return spark.read()
                .schema(schema)
                .options(KeyedFileSystem.settingsFor(key))
                .option("__globPaths__", "false");
    }

    /** Spark reads a column that a file lacks as nulls. A filter such as {@code region IS NULL} would then let all of its rows pass. */
    private void checkHasRequiredColumns(FileStatus file, Configuration current) throws IOException {
        Set<String> present = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        try (ParquetFileReader reader = ParquetFileReader.open(
                HadoopInputFile.fromStatus(file, current),
                HadoopReadOptions.builder(current)
                        .withMetadataFilter(ParquetMetadataConverter.SKIP_ROW_GROUPS)
                        .build())) {
            reader.getFileMetaData().getSchema().getFields().forEach(field -> present.add(field.getName()));
        }
        Pattern.compile("([^/=]+)=[^/]*/")
                .matcher(pathInTable(file))
                .results()
                .forEach(folder -> present.add(ExternalCatalogUtils.unescapePathName(folder.group(1))));
        for (FilterLease.LeasedColumn column : lease.columns()) {
            if (column.required() && !present.contains(column.name())) {
                throw Unbuildable.columnDiffers(column.name());
            }
        }
    }
}
