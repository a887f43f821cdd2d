package io.keydesk.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Postgres;
import io.keydesk.rig.Release;
import io.keydesk.rig.Run;
import io.keydesk.rig.Scratch;
import io.keydesk.rig.Site;
import io.keydesk.rig.Tools;
import io.keydesk.rig.Visitor;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

/**
 * The oldest release is given a million tables, each with a grant. Today's build then upgrades that database, and does all that reads the
 * whole catalog, in a heap of 512 MB. The server exits if it runs out of memory.
 */
@Tag("soak")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MillionTablesIT {
    private static final int TABLES = Integer.getInteger("million.tables", 1_000_000);

    private final Site site = new Site(Child.freePort()).withProductionJvm();
    private Postgres database;
    private Child server;
    private Api admin;
    private Api analyst;
    private Catalog catalog;

    private interface Step {
        void run() throws Exception;
    }

    @BeforeAll
    void fillTheReleaseAndUpgrade() throws Exception {
        database = Tools.need("PostgreSQL", Postgres.start());
        site.with(database.settings());
        Release release = Release.all().get(0);
        server = site.startWithoutArchive(Tools.need("The released commit " + release, release.jar()));
        admin = site.admin();
        analyst = site.newUser();
        catalog = new Catalog(new Server(admin, analyst, null), new Load(site.url(), 4));
        catalog.growTo(Catalog.PER_SCHEMA, count -> {});
        catalog.cloneTo(
                TABLES,
                work -> {
                    server.close();
                    work.accept(new TableCloner(database));
                },
                count -> {});
        timed("upgrade", () -> server = site.startWithoutArchive(Installation.JAR));
    }

    @AfterAll
    void stop() {
        server.close();
        database.close();
        assertThat(server.output()).doesNotContain("ERROR", "OutOfMemory");
    }

    @Test
    void theUpgradeNamesEachMigrationAndKeepsEveryTable() {
        assertThat(server.output()).contains("to version \"4 - live keys\"", "to version \"13 - tags\"");
        for (int index = TABLES - 1; index >= 0; index -= TABLES / 100) {
            Catalog.Table table = catalog.tables().get(index);
            assertThat(analyst.get("/tables/" + catalog.fullName(table))
                            .ok()
                            .path("table_id")
                            .asString())
                    .isEqualTo(table.id());
        }
    }

    @Test
    void theConsoleOpensItsTreeAndItsReports() throws Exception {
        for (Api person : List.of(admin, analyst)) {
            Visitor visitor = Visitor.signIn(site, site, person.name());
            Catalog.Table last = catalog.tables().get(TABLES - 1);
            String table = catalog.fullName(last);
            Map.of(
                            "/ui",
                            catalog.name(),
                            "/ui/explore?type=catalog&name=" + catalog.name(),
                            catalog.tables().get(0).schema(),
                            "/ui/explore?type=schema&name=" + catalog.name() + "." + last.schema(),
                            last.schema(),
                            "/ui/explore?type=table&name=" + table,
                            last.name() + "_c7",
                            "/ui/access?type=table&name=" + table,
                            analyst.name(),
                            "/ui/search?q=" + last.name(),
                            table,
                            "/ui/grants",
                            catalog.name(),
                            "/ui/grants?within=" + catalog.name() + "." + last.schema(),
                            last.schema(),
                            "/ui/events",
                            "SIGN_IN")
                    .forEach((page, shown) -> {
                        long start = System.nanoTime();
                        assertThat(visitor.get(page).expect(200).text())
                                .as(page)
                                .contains(shown);
                        report(page + " for " + person.name(), start);
                    });
        }
        assertThat(server.output()).contains("Building the search index: 100000 objects so far");
    }

    @Test
    void theGrantsTableStreamsEveryGrant() throws Exception {
        assertThat(countLines("/grants?within=" + catalog.name(), ",SELECT,")).isEqualTo(TABLES);
    }

    @Test
    void theGrantsOfTheLastSchemaAreFoundAsOfAMoment() throws Exception {
        String schema = catalog.name() + "." + catalog.tables().get(TABLES - 1).schema();
        assertThat(countLines("/grants?within=" + schema + "&as_of=" + Instant.now(), ",SELECT,"))
                .isEqualTo(Catalog.PER_SCHEMA);
    }

    @Test
    void whatAPersonCanReachStreamsEveryTable() throws Exception {
        assertThat(countLines("/principals/" + analyst.name() + "/access", "table,"))
                .isEqualTo(TABLES);
    }

    @Test
    void aReviewStreamsEveryTable() throws Exception {
        assertThat(countLines("/review?within=" + catalog.name() + "&principal=" + analyst.name(), ".t0"))
                .isEqualTo(TABLES);
    }

    /** The tables have no files, so each is a finding. */
    @Test
    void aReconciliationShowsItsProgressAndChecksEveryTable() throws Exception {
        String id = admin.post(Api.OWN + "/reconciliations", Api.json("within", catalog.name()))
                .ok()
                .path("id")
                .asString();
        TreeSet<Long> counts = new TreeSet<>();
        timed("reconciliation", () -> {
            JsonNode scan;
            do {
                Thread.sleep(Duration.ofSeconds(2).toMillis());
                scan = site.admin()
                        .get(Api.OWN + "/reconciliations/" + id + "?max_results=1")
                        .ok();
                counts.add(scan.path("tables_scanned").asLong());
            } while (scan.path("state").asString().equals("RUNNING"));
            assertThat(scan.path("state").asString()).isEqualTo("DONE");
        });
        assertThat(counts).hasSizeGreaterThan(2).last().isEqualTo((long) TABLES);
    }

    @Test
    void aBackupRestoresEveryTableAndGrant() throws Exception {
        Path programs = Child.program("initdb").orElseThrow().toRealPath().getParent();
        Map<String, String> shell = Map.of(
                "PATH",
                programs + File.pathSeparator + System.getenv("PATH"),
                "PGHOST",
                "127.0.0.1",
                "PGPORT",
                String.valueOf(database.port()),
                "PGUSER",
                Postgres.USER,
                "PGDATABASE",
                "postgres");
        String dump = Scratch.folder("backup").resolve("keydesk.dump").toString();
        timed(
                "backup",
                () -> assertThat(run(shell, "pg_dump --verbose --format=custom --file=" + dump))
                        .contains("dumping contents of table \"public.securable\""));
        timed(
                "restore",
                () -> run(
                        shell,
                        "createdb --template=template0 restored"
                                + " && pg_restore --single-transaction --no-owner --dbname=restored " + dump));

        Site restored = site.replica()
                .with(List.of("--spring.datasource.url=jdbc:postgresql://" + database.address() + "/restored"));
        try (Child unused = restored.startWithoutArchive(Installation.JAR)) {
            analyst.at(restored)
                    .get("/tables/" + catalog.fullName(catalog.tables().get(TABLES - 1)))
                    .ok();
        }
        String count = "select count(*) from privilege_grant g join table_state t on t.table_id = g.securable_id";
        assertThat(run(shell, "psql -At restored -c '" + count + "' && dropdb restored")
                        .strip())
                .isEqualTo(String.valueOf(2L * TABLES));
    }

    /** A restore of this size can outlast the limit of {@link Run}. */
    private static String run(Map<String, String> shell, String command) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", command).redirectErrorStream(true);
        builder.environment().putAll(shell);
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    /** Reads a report as CSV, without keeping it. */
    private long countLines(String report, String containing) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(site.url() + Api.OWN + report))
                .header("Authorization", "Bearer " + site.admin().token())
                .header("Accept", "text/csv")
                .build();
        long start = System.nanoTime();
        HttpResponse<Stream<String>> answer = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .send(request, HttpResponse.BodyHandlers.ofLines());
        report(report + ", first rows", start);
        assertThat(answer.statusCode()).isEqualTo(200);
        try (Stream<String> lines = answer.body()) {
            return lines.filter(line -> line.contains(containing)).count();
        } finally {
            report(report, start);
        }
    }

    private static void timed(String what, Step step) throws Exception {
        long start = System.nanoTime();
        step.run();
        report(what, start);
    }

    /** The times are for the reader, and no test depends on them. */
    private static void report(String what, long start) {
        System.out.printf("%,d tables: %s took %.1f s%n", TABLES, what, (System.nanoTime() - start) / 1e9);
    }
}
