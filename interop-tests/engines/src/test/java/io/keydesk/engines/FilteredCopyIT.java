package io.keydesk.engines;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.Cli;
import io.keydesk.rig.DeltaTable;
import io.keydesk.rig.HandWrittenDelta;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Lake;
import io.keydesk.rig.Minio;
import io.keydesk.rig.ParquetFile;
import io.keydesk.rig.Policies;
import io.keydesk.rig.Run;
import io.keydesk.rig.Scratch;
import io.keydesk.rig.Tools;
import io.keydesk.rig.Warehouse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;
import tools.jackson.databind.JsonNode;

/** Real clients read restricted tables that the real worker has copied. All that is hidden begins with the marker. */
@Tag("grows")
class FilteredCopyIT {
    private static final String MARKER = "HIDDEN";
    private static final String COLUMNS = "(id int, region string, card string, salary string)";
    private static final String ROWS = """
            (1, 'EU', 'HIDDEN-1111', 'HIDDEN'), (2, 'EU', null, 'HIDDEN'), (3, 'HIDDEN', 'HIDDEN', 'HIDDEN'), (4, null, 'HIDDEN', 'HIDDEN'),
            (5, 'a b%20*[c]', 'abc', null), (6, 'EU', 'HIDDEN', 'HIDDEN')""";
    private static final List<String> ALLOWED =
            List.of("1,EU,****1111,null", "2,EU,null,null", "5,a b%20*[c],****,null");

    private final Installation.Workshop shop = Installation.Workshop.open();
    private final Api admin = Installation.site().admin();
    private final Api owner = shop.user();
    private final Api analyst = Installation.site().newUser();
    private final String table = shop.schema() + ".staff";
    private final Spark writer = Spark.forDelta(owner, shop.catalog());

    private void restrict() {
        Policies policies = new Policies(admin);
        List<String> trusted = List.of(owner.name());
        admin.letRead(table, analyst);
        policies.set(table, "rows", "row_filter", "region in ('EU', 'a b%20*[c]')", "except", trusted)
                .ok();
        policies.set(shop.schema(), "cards", "mask", "LAST_4", "columns", List.of("card"), "except", trusted)
                .ok();
        policies.set(shop.catalog(), "pay", "mask", "NULL", "column_tag", "pii", "except", trusted)
                .ok();
        policies.tag(table, "salary", "pii").ok();
    }

    private List<String> readWithSparkIceberg() {
        return Spark.forIceberg(analyst, shop.catalog()).sql("select * from " + table + " order by id");
    }

    private List<String> readWithSparkDelta() {
        Spark.forgetTables();
        return Spark.forDelta(analyst, shop.catalog()).sql("select * from " + table + " order by id");
    }

    private List<String> readWithPython(String program, String client) {
        return Run.expect(
                        0,
                        Map.of("PYTHONDONTWRITEBYTECODE", "1"),
                        Tools.need(program, Child.program(program)).toString(),
                        Run.project("interop-tests/engines/src/test/python/table_reader.py"),
                        client,
                        analyst.url(),
                        analyst.token(),
                        table)
                .lines()
                .filter(line -> line.startsWith("row:"))
                .map(line -> line.substring("row:".length()))
                .sorted()
                .toList();
    }

    private List<String> readWithDuckDb(JsonNode key) {
        String secret = Cli.as(analyst).ok("credentials", table, "--format", "duckdb");
        return Run.expect(
                        0,
                        Map.of(),
                        Tools.need("DuckDB", Child.program("duckdb")).toString(),
                        "-unsigned",
                        "-list",
                        "-separator",
                        ",",
                        "-nullvalue",
                        "null",
                        "-noheader",
                        "-init",
                        "/dev/null",
                        "-c",
                        "set autoinstall_known_extensions = false; load httpfs; " + secret + " select * from '"
                                + key.required("url").asString() + "/*.parquet' order by id")
                .lines()
                .filter(line -> line.contains(","))
                .toList();
    }

    /** Reads every object that the analyst's key opens, as bytes and decoded, and every answer about the table. */
    private void assertNoHiddenByte(JsonNode key) throws IOException {
        String copy = key.required("url").asString().replace("s3://" + Minio.BUCKET + "/", "");
        S3Client s3 = Installation.minio().client(key);
        List<String> opened = new ArrayList<>();
        for (String object : Installation.minio().keys(shop.zone() + "/")) {
            byte[] content;
            try {
                content = s3.getObjectAsBytes(
                                request -> request.bucket(Minio.BUCKET).key(object))
                        .asByteArray();
            } catch (S3Exception refused) {
                continue;
            }
            opened.add(object);
            assertThat(object + new String(content, StandardCharsets.ISO_8859_1) + decoded(object, content))
                    .doesNotContain(MARKER);
        }
        assertThat(opened)
                .allMatch(object -> object.startsWith(copy + "/"))
                .anyMatch(object -> object.endsWith(".avro"));
        assertThatThrownBy(() ->
                        s3.listObjectsV2(request -> request.bucket(Minio.BUCKET).prefix(shop.zone() + "/")))
                .isInstanceOf(S3Exception.class);
        for (String path : List.of(
                "/tables/" + table,
                "/tables?catalog_name=" + shop.catalog() + "&schema_name=taxi",
                DeltaTable.path(table),
                Warehouse.of(analyst, shop.schema()).path("/tables/staff"),
                Api.OWN + "/tables/" + table + "/health",
                Api.OWN + "/audit",
                Api.OWN + "/search?q=staff",
                Api.OWN + "/access/table/" + table + "/explain")) {
            assertThat(analyst.get(path).expect(200).text()).as(path).doesNotContain(MARKER);
        }
    }

    private String decoded(String object, byte[] content) throws IOException {
        if (object.endsWith(".avro")) {
            try (var records = new org.apache.avro.file.DataFileStream<>(
                    new ByteArrayInputStream(content), new org.apache.avro.generic.GenericDatumReader<>())) {
                return Lists.newArrayList(records.iterator()).toString();
            }
        }
        if (!object.endsWith(".parquet")) {
            return "";
        }
        Path file = Files.write(Scratch.folder("object").resolve("data.parquet"), content);
        return writer.session().read().parquet(file.toString()).collectAsList().stream()
                .map(Row::toString)
                .collect(joining());
    }

    private Set<String> dataFilesOf(JsonNode key) {
        return Set.copyOf(
                Installation.minio()
                        .keys(key.required("url").asString().replace("s3://" + Minio.BUCKET + "/", "") + "/")
                        .stream()
                        .filter(object -> object.endsWith(".parquet"))
                        .toList());
    }

    @Test
    void aManagedDeltaTableWithPartitionsMappedColumnsAndDeletionVectors() throws IOException {
        writer.sql(
                "create table " + table + COLUMNS
                        + " using delta partitioned by (region) tblproperties ('delta.feature.catalogManaged' = 'supported',"
                        + " 'delta.columnMapping.mode' = 'name', 'delta.enableDeletionVectors' = 'true', 'highest' = 'HIDDEN')");
        writer.sql("insert into " + table + " select /*+ coalesce(1) */ * from values " + ROWS);
        writer.sql("delete from " + table + " where id = 6");
        Installation.minio()
                .put(
                        owner.get("/tables/" + table)
                                        .ok()
                                        .required("storage_location")
                                        .asString()
                                        .replace("s3://" + Minio.BUCKET + "/", "")
                                + "/region=HIDDEN/stray.parquet",
                        "x");
        restrict();
        JsonNode key = SharedWorker.awaitCopy(analyst, table);

        assertThat(readWithSparkIceberg()).isEqualTo(ALLOWED);
        assertThat(readWithPython("python-iceberg", "pyiceberg")).isEqualTo(ALLOWED);
        assertThat(readWithPython("python-delta", "deltalake")).isEqualTo(ALLOWED);
        assertThat(readWithDuckDb(key)).isEqualTo(ALLOWED);
        assertNoHiddenByte(key);

        Set<String> before = dataFilesOf(key);
        writer.sql("insert into " + table + " values (7, 'EU', 'HIDDEN-7777', 'HIDDEN')");
        SharedWorker.awaitCopy(analyst, table);
        assertThat(dataFilesOf(key))
                .as("an append rewrites nothing")
                .containsAll(before)
                .hasSize(before.size() + 1);
        assertThat(readWithSparkDelta())
                .containsExactly(ALLOWED.get(0), ALLOWED.get(1), ALLOWED.get(2), "7,EU,****7777,null");
        assertThatThrownBy(() -> Spark.forDelta(analyst, shop.catalog()).sql("delete from " + table))
                .isInstanceOf(Exception.class);
        assertThat(readWithSparkIceberg()).hasSize(4);
    }

    @Test
    void anIcebergTableWithDeleteFiles() throws IOException {
        Spark iceberg = Spark.forIceberg(owner, shop.catalog());
        iceberg.sql("create table " + table + COLUMNS
                + " using iceberg partitioned by (region) tblproperties ('write.delete.mode' = 'merge-on-read')");
        iceberg.sql("insert into " + table + " values " + ROWS);
        restrict();
        SharedWorker.awaitCopy(analyst, table);
        iceberg.sql("delete from " + table + " where id = 6");
        JsonNode key = SharedWorker.awaitCopy(analyst, table);
        assertThat(readWithSparkIceberg()).isEqualTo(ALLOWED);
        assertThat(readWithSparkDelta()).isEqualTo(ALLOWED);
        assertNoHiddenByte(key);
        iceberg.sql("alter table " + table + " rename column salary to pay");
        assertThatThrownBy(this::readWithSparkIceberg).hasMessageContaining("none can be made");
    }

    @Test
    void aFolderOfParquetFilesInPartitions() throws IOException {
        Path local = Scratch.folder("staff").resolve("t");
        writer.session()
                .sql("select * from values " + ROWS + " as t(id, region, card, salary) where id < 6")
                .coalesce(1)
                .write()
                .partitionBy("region")
                .parquet(local.toString());
        try (Stream<Path> files = Files.walk(local)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Installation.minio().put(shop.zone() + "/staff/" + local.relativize(file), Files.readAllBytes(file));
            }
        }
        owner.createTable(
                        table,
                        "storage_location",
                        shop.folder("staff"),
                        "columns",
                        List.of(
                                Api.column("id", "int"),
                                Api.column("region", "string"),
                                Api.column("card", "string"),
                                Api.column("salary", "string")))
                .ok();
        restrict();
        assertThat(readWithDuckDb(SharedWorker.awaitCopy(analyst, table))).isEqualTo(ALLOWED);

        Installation.minio().keys(shop.zone() + "/staff/region=EU/").forEach(Installation.minio()::delete);
        JsonNode key = SharedWorker.awaitCopy(analyst, table);
        assertThat(readWithDuckDb(key)).containsExactly(ALLOWED.get(2));
        assertThat(readWithSparkIceberg()).containsExactly(ALLOWED.get(2));
        assertNoHiddenByte(key);

        Installation.minio()
                .put(shop.zone() + "/staff/region=EU/other.parquet", ParquetFile.of("optional int32 id;", 9));
        assertThatThrownBy(() -> SharedWorker.awaitCopy(analyst, table)).hasMessageContaining("'card' is missing");
    }

    @Test
    void aLogThatNamesAFileOutsideItsFolderIsNotFollowed() {
        Lake lake = Lake.open("local", Installation::minio);
        HandWrittenDelta delta = new HandWrittenDelta(lake, lake.root() + "/t");
        byte[] secret = ParquetFile.of("optional int32 id;", 1);
        lake.put(lake.root() + "/other/secret.parquet", secret);
        delta.start(DeltaTable.field("id", "integer"));
        delta.commit(1, HandWrittenDelta.add("../other/secret.parquet", secret.length, Map.of()));
        admin.createTable(table, "data_source_format", "DELTA", "storage_location", delta.folder())
                .ok();
        new Policies(admin).set(table, "p", "row_filter", "id > 0").ok();
        assertThatThrownBy(() -> SharedWorker.awaitCopy(admin, table)).hasMessageContaining("outside its own folder");
    }
}
