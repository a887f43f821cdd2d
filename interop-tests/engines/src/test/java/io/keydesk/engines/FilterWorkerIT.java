package io.keydesk.engines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.FilterWorker;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Lake;
import io.keydesk.rig.Minio;
import io.keydesk.rig.ParquetFile;
import io.keydesk.rig.Policies;
import io.keydesk.rig.Reply;
import io.keydesk.rig.Run;
import io.keydesk.rig.Site;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs bin/filter-worker as an operator does. It has a server of its own, so that no other test's worker takes its work. */
@Tag("soak")
class FilterWorkerIT {
    private static final int FILES_PER_PART = 1000;
    private static final Site SITE = new Site(Child.freePort());
    private static Child server;

    private final Api admin = SITE.admin();
    private final Api analyst = SITE.newUser();
    private final FilterWorker service = FilterWorker.register(SITE);

    @BeforeAll
    static void start() {
        server = SITE.with(Installation.minio().settings(0)).start(Installation.JAR);
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(server).ifPresent(Child::close);
    }

    /** Restricts the analyst in the table, and has them ask for its copy. */
    private void restrict(String table, String filter, Object... mask) {
        Map<String, Object> policy = Api.json(mask);
        policy.putAll(Api.json("to", List.of(analyst.name()), "row_filter", filter));
        admin.letRead(table, analyst);
        admin.send("PUT", Policies.path(table) + "/p", policy).ok();
        keyFor(table).refused(503, "being built");
    }

    private Reply keyFor(String table) {
        return analyst.vend(
                analyst.get("/tables/" + table).ok().required("table_id").asString(), "READ");
    }

    private static String catalogOf(String name) {
        return name.substring(0, name.indexOf('.'));
    }

    private List<String> read(String table) {
        return Spark.forIceberg(analyst, catalogOf(table)).sql("select * from " + table);
    }

    @Test
    void anotherWorkerFinishesTheBuildOfOneThatWasKilled() throws IOException {
        String table = admin.newSchema() + ".readings";
        Lake lake = Lake.open("local", Installation::minio);
        byte[] file = ParquetFile.of("optional int32 id;", 1, 2);
        List<String> allowed = new ArrayList<>();
        for (int day = 0; day <= FILES_PER_PART; day++) {
            lake.put(lake.root() + "/day=" + day + "/data.parquet", file);
            allowed.add("1," + day);
        }
        admin.createTable(
                        table,
                        "storage_location",
                        lake.root(),
                        "columns",
                        List.of(Api.column("id", "int"), Api.column("day", "int")))
                .ok();
        restrict(table, "id = 1");

        Child second;
        // With one core the parts are built in turn. So the first is handed in, and the second is written, when the
        // worker is killed.
        try (LeaseRelay relay = new LeaseRelay(SITE, 1);
                Child first = relay.carry(service)
                        .start(
                                SharedWorker.QUICK_START,
                                "--master",
                                "local[1]",
                                "--conf",
                                "spark.sql.sources.parallelPartitionDiscovery.threshold=" + FILES_PER_PART)) {
            first.await(relay::holdsAPart);
            second = FilterWorker.register(SITE).start(SharedWorker.QUICK_START, "--once");
            first.kill();
        }
        keyFor(table).refused(503, "being built");

        assertThat(second.exitStatus()).as(second.output()).isZero();
        assertThat(second.output()).contains("read 1 of 1001 files");
        assertThat(read(table)).containsExactlyInAnyOrderElementsOf(allowed);
        String folder = keyFor(table).ok().required("url").asString();
        assertThat(Spark.forIceberg(analyst, catalogOf(table)).sql("select * from parquet.`" + folder + "/*.parquet`"))
                .as("the rows of all files in the copy's folder")
                .containsExactlyInAnyOrderElementsOf(allowed);
    }

    @Test
    void aClusterBuildsCopiesAndNoLogHasAKey() throws IOException {
        String zone = admin.newZone(Minio.BUCKET);
        String schema = admin.newSchema("storage_root", "s3://" + Minio.BUCKET + "/" + zone);
        String delta = schema + ".staff";
        String iceberg = schema + ".guests";
        fill(
                Spark.forDelta(admin, catalogOf(schema)),
                delta,
                "delta tblproperties ('delta.feature.catalogManaged' = 'supported', 'delta.enableDeletionVectors' = 'true')");
        fill(
                Spark.forIceberg(admin, catalogOf(schema)),
                iceberg,
                "iceberg tblproperties ('write.delete.mode' = 'merge-on-read')");
        assertThat(Installation.minio().keys(zone + "/"))
                .anyMatch(object -> object.contains("/deletion_vector_"))
                .anyMatch(object -> object.contains("-deletes."));
        restrict(delta, "region = 'EU'", "mask", "HASH", "columns", List.of("name"));
        restrict(iceberg, "region = 'EU'");

        try (StandaloneSpark cluster = new StandaloneSpark();
                LeaseRelay relay = new LeaseRelay(SITE, Integer.MAX_VALUE)) {
            Child worker = relay.carry(service)
                    .start(
                            SharedWorker.QUICK_START,
                            "--once",
                            "--master",
                            cluster.url(),
                            "--conf",
                            "spark.driver.host=127.0.0.1",
                            "--conf",
                            "spark.executor.extraJavaOptions=" + String.join(" ", Child.SHORT_LIVED));
            assertThat(worker.exitStatus()).as(worker.output() + cluster.logs()).isZero();
            assertThat(cluster.logs()).contains("Finished task");

            assertThat(relay.seen("hash_key")).hasSize(1);
            String hashKey = relay.seen("hash_key").get(0);
            byte[] keyBytes = Base64.getDecoder().decode(hashKey);
            HashFunction hmac = Hashing.hmacSha256(keyBytes);
            assertThat(read(delta))
                    .containsExactlyInAnyOrder(
                            "1,EU," + hmac.hashString("first", UTF_8), "4,EU," + hmac.hashString("fourth", UTF_8));
            assertThat(read(iceberg)).containsExactlyInAnyOrder("1,EU,first", "4,EU,fourth");

            assertThat(worker.output() + cluster.logs() + server.output())
                    .doesNotContain(hashKey, Arrays.toString(keyBytes), service.clientSecret())
                    .doesNotContainIgnoringCase(HexFormat.of().formatHex(keyBytes))
                    .doesNotContain(relay.seen("s3.secret-access-key"))
                    .doesNotContain(relay.seen("s3.session-token"));
        }
    }

    private static void fill(Spark writer, String table, String format) {
        writer.sql("create table " + table + " (id int, region string, name string) using " + format);
        writer.sql("insert into " + table + " select /*+ coalesce(1) */ * from values"
                + " (1, 'EU', 'first'), (2, 'EU', 'second'), (3, 'US', 'third'), (4, 'EU', 'fourth')");
        writer.sql("delete from " + table + " where id = 2");
    }

    @Test
    void aWrongSecretEndsItWithOneLine() {
        String wrong = service.clientSecret() + "x";
        assertThat(onlyLineOf(
                        new FilterWorker(service.api(), service.clientId(), wrong).start(SharedWorker.QUICK_START)))
                .contains("401", "client_secret is wrong")
                .doesNotContain(service.clientSecret());
    }

    @Test
    void aMissingVariableEndsItWithOneLine() {
        assertThat(onlyLineOf(Run.start(
                        Map.of("KEYDESK_URL", SITE.url(), "KEYDESK_CLIENT_ID", service.clientId()),
                        Run.project("bin/filter-worker"))))
                .startsWith("KEYDESK_CLIENT_SECRET is not set.");
    }

    @Test
    void aServiceWithoutTheGrantEndsItWithOneLine() {
        admin.revoke("metastore", "metastore", service.api(), "BUILD FILTERED COPIES");
        assertThat(onlyLineOf(service.start(SharedWorker.QUICK_START))).contains("403", "BUILD FILTERED COPIES");
    }

    /** Returns the only line of a worker that must end by itself, with status 1. */
    private static String onlyLineOf(Child worker) {
        assertThat(worker.exitStatus()).as(worker.output()).isOne();
        assertThat(worker.output()).hasLineCount(1);
        return worker.output();
    }
}
