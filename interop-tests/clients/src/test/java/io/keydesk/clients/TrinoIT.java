package io.keydesk.clients;

import static io.keydesk.rig.Api.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.FilterWorker;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Policies;
import io.keydesk.rig.Site;
import io.keydesk.rig.Warehouse;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs real Trino on MinIO, with the settings that docs/trino.md gives, and never as an admin. */
@Tag("soak")
class TrinoIT {
    private static final Site SITE = Installation.site();
    private static final Api ADMIN = SITE.admin();
    private static Trino trino;

    private final Installation.Workshop shop = Installation.Workshop.open();
    private final String catalog = shop.catalog();
    private final String taxi = shop.schema();
    private final String engineer = shop.user().name();
    private final String service = Site.unique("trino");
    private final JsonNode credentials =
            ADMIN.post(Api.OWN + "/service-principals", json("name", service)).ok();

    @BeforeAll
    static void start() throws IOException {
        trino = new Trino();
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(trino).ifPresent(Trino::close);
    }

    private void addCatalog(String... headings) throws IOException {
        StringBuilder file = new StringBuilder(
                Manual.block("trino.md", "The catalog's properties") + Manual.block("trino.md", "MinIO"));
        for (String heading : headings) {
            file.append(Manual.block("trino.md", heading));
        }
        trino.addCatalog(
                catalog,
                file.toString()
                        .replace("https://keydesk.example.com", SITE.url())
                        .replace("https://minio.example.com", Installation.tap().url())
                        .replace("=nyc", "=" + catalog)
                        .replace(
                                "CLIENT-ID:CLIENT-SECRET",
                                credentials.required("client_id").asString() + ":"
                                        + credentials.required("client_secret").asString()));
    }

    private Api service() {
        return new Api(SITE.url(), null, service);
    }

    private void addSharedCatalog() throws IOException {
        ADMIN.grant("metastore", "metastore", service(), "IMPERSONATE");
        ADMIN.grant("catalog", catalog, service(), "USE CATALOG");
        addCatalog("A shared Trino");
    }

    @Test
    void oneIdentityDoesDdlDmlViewsAndMaintenance() throws IOException {
        ADMIN.grant("catalog", catalog, service(), "USE CATALOG", "USE SCHEMA", "CREATE SCHEMA", "CREATE TABLE");
        addCatalog();

        doEverydayWork("anyone");
    }

    @Test
    void aUserOfASharedTrinoDoesThemToo() throws IOException {
        addSharedCatalog();

        doEverydayWork(engineer);

        trino.run(engineer, "create schema " + catalog + ".placed with (location = '" + shop.folder("placed") + "')");
        trino.run(engineer, "create table " + catalog + ".placed.t as select 1 id");
        JsonNode placed = ADMIN.get("/tables/" + catalog + ".placed.t").ok();
        assertThat(placed.path("storage_location").asString()).startsWith(shop.folder("placed/t-"));
        assertThat(placed.path("owner").asString()).isEqualTo(engineer);
    }

    private void doEverydayWork(String user) {
        String schema = catalog + ".work";
        String trips = schema + ".trips";
        Stream.of(
                        "create schema %1$s",
                        "create table %2$s (id bigint, zone varchar) with (partitioning = array['zone'])",
                        "insert into %2$s values (1, 'a'), (2, 'a')",
                        "insert into %2$s values (3, 'b'), (4, 'a')",
                        "update %2$s set id = 30 where id = 3",
                        "delete from %2$s where id = 1",
                        "merge into %2$s t using (values 5) s(id) on t.id = s.id when not matched then insert values (s.id, 'c')",
                        "alter table %2$s add column fare double",
                        "comment on table %2$s is 'Trips'",
                        "alter table %2$s execute optimize",
                        "create table %1$s.copy as select id from %2$s",
                        "create or replace table %1$s.copy as select id from %2$s where id > 4",
                        "alter table %1$s.copy rename to %1$s.late",
                        "create view %1$s.ids as select id from %2$s where id < 0",
                        "create or replace view %1$s.ids as select id from %2$s",
                        "comment on view %1$s.ids is 'Ids'")
                .forEach(statement -> trino.run(user, statement.formatted(schema, trips)));
        String[] noMinimumAge = {
            "X-Trino-Session",
            catalog + ".expire_snapshots_min_retention=0s," + catalog + ".remove_orphan_files_min_retention=0s"
        };
        trino.run(
                user, "alter table " + trips + " execute expire_snapshots(retention_threshold => '0s')", noMinimumAge);
        trino.run(
                user,
                "alter table " + trips + " execute remove_orphan_files(retention_threshold => '0s')",
                noMinimumAge);

        assertThat(trino.run(user, "select id from " + schema + ".ids order by id"))
                .containsExactly("2", "4", "5", "30");
        assertThat(trino.run(user, "select count(*) from " + schema + ".\"trips$snapshots\""))
                .containsExactly("1");
        assertThat(trino.run(user, "select sum(id) from " + schema + ".late")).containsExactly("35");
        assertThat(ADMIN.get("/tables/" + trips).ok().path("table_type").asString())
                .isEqualTo("MANAGED");
        List<String> vended = ADMIN.get(Api.OWN + "/audit?max_results=1000&action=VEND_READ_WRITE&within=" + catalog)
                .each("events", "access_key_id");
        assertThat(shop.keysUsed()).isNotEmpty().isSubsetOf(vended);

        assertThatThrownBy(() ->
                        trino.run(user, "create table " + schema + ".failed as select 1 / (id - 2) x from " + trips))
                .hasMessageContaining("Division by zero");
        assertThat(trino.run(user, "show tables from " + schema)).containsExactly("ids", "late", "trips");

        Stream.of("drop view %s.ids", "drop table %s.late", "drop table %s.trips", "drop schema %s")
                .forEach(statement -> trino.run(user, statement.formatted(schema)));
        ADMIN.get("/schemas/" + schema).expect(404);
    }

    @Test
    void aDeltaTableThatDeltalakeWroteIsReadAndNotWritten() throws IOException {
        addSharedCatalog();
        String table = taxi + ".trips";
        shop.user()
                .createManaged(table, "properties", json("keydesk.iceberg-reads", "true"))
                .ok();
        for (String rows : List.of("2", "4")) {
            Dataframes.run(0, shop.user(), "deltalake", "append", table);
            assertThat(trino.run(engineer, "select count(id) from " + table + " where id in (1, 2)"))
                    .containsExactly(rows);
        }
        assertThat(trino.run(engineer, "select id from " + table + " where id > 1"))
                .containsExactly("2", "2");
        assertThatThrownBy(() -> trino.run(engineer, "insert into " + table + " values (3)"))
                .hasStackTraceContaining("Delta");
        assertThat(Dataframes.run(0, shop.user(), "deltalake", "read", table)).contains("result: [1, 1, 2, 2]");
    }

    @Test
    void twoUsersSeeDifferentTablesAndTheAuditTrailNamesBothIdentities() throws IOException {
        addSharedCatalog();
        Api analyst = SITE.newUser();
        trino.run(engineer, "create table " + taxi + ".trips as select 7 id");
        trino.run(engineer, "create table " + taxi + ".payroll as select 9 id");
        ADMIN.letRead(taxi + ".trips", analyst);

        assertThat(trino.run(engineer, "show tables from " + taxi)).containsExactly("payroll", "trips");
        assertThat(trino.run(analyst.name(), "show tables from " + taxi)).containsExactly("trips");
        assertThat(trino.run(analyst.name(), "select id from " + taxi + ".trips"))
                .containsExactly("7");
        assertThatThrownBy(() -> trino.run(analyst.name(), "select id from " + taxi + ".payroll"))
                .hasMessageContaining("needs SELECT");
        assertThatThrownBy(() -> trino.run(analyst.name(), "insert into " + taxi + ".trips values 8"))
                .isInstanceOf(Trino.QueryFailed.class);
        assertThatThrownBy(() -> trino.run(Site.ADMIN, "show tables from " + taxi))
                .hasMessageContaining("no service may act for an admin");
        assertThat(ADMIN.get(Api.OWN + "/audit?action=VEND_READ&principal=" + analyst.name())
                        .each("events", "actor"))
                .containsOnly(service);

        ADMIN.revoke("table", taxi + ".trips", analyst, "SELECT");
        assertThatThrownBy(() -> trino.run(analyst.name(), "select id from " + taxi + ".trips"))
                .hasMessageContaining("needs SELECT");
        ADMIN.revoke("metastore", "metastore", service(), "IMPERSONATE");
        assertThatThrownBy(() -> trino.run(engineer, "select id from " + taxi + ".trips"))
                .hasMessageContaining("IMPERSONATE");
    }

    @Test
    void aRestrictedUserReadsExactlyTheAllowedRowsAndMaskedValues() throws IOException {
        addSharedCatalog();
        Api analyst = SITE.newUser();
        String table = taxi + ".staff";
        trino.run(engineer, "create table " + table + " (id integer, region varchar, card varchar, salary bigint)");
        trino.run(
                engineer,
                "insert into " + table
                        + " values (1, 'EU', '0000-1111', 10), (2, 'EU', null, 20), (3, 'US', '0000-3333', 30),"
                        + " (4, null, '0000-4444', 40), (5, 'EU', '0000-5555', 50)");
        trino.run(engineer, "delete from " + table + " where id = 5");
        ADMIN.letRead(table, analyst);
        ADMIN.grant("table", table, analyst, "MODIFY");
        Policies policies = new Policies(ADMIN);
        List<String> trusted = List.of(engineer);
        policies.set(table, "rows", "row_filter", "region = 'EU'", "except", trusted)
                .ok();
        policies.set(table, "cards", "mask", "LAST_4", "columns", List.of("card"), "except", trusted)
                .ok();
        policies.set(table, "pay", "mask", "NULL", "columns", List.of("salary"), "except", trusted)
                .ok();
        try (Child worker = FilterWorker.register(SITE).start("-Xmx1g -XX:TieredStopAtLevel=1")) {
            FilterWorker.awaitCopy(ADMIN, analyst, table);
            assertThat(worker.output()).doesNotContain("WARN");
        }

        // The engineer reads first, so that whatever Trino keeps of the table is there when the analyst asks.
        String query = "select format('%s,%s,%s,%s', id, region, card, salary) from " + table + " order by id";
        List<String> all = List.of("1,EU,0000-1111,10", "2,EU,null,20", "3,US,0000-3333,30", "4,null,0000-4444,40");
        assertThat(trino.run(engineer, query)).isEqualTo(all);
        assertThat(trino.run(analyst.name(), query)).containsExactly("1,EU,****1111,null", "2,EU,null,null");
        assertThat(trino.run(analyst.name(), "select count(*) from " + table)).containsExactly("2");
        assertThat(trino.run(analyst.name(), "select id from " + table + " where salary > 0 or card = '0000-1111'"))
                .isEmpty();
        assertThatThrownBy(() -> trino.run(analyst.name(), "insert into " + table + " values (6, 'EU', null, 60)"))
                .isInstanceOf(Trino.QueryFailed.class);
        assertThat(trino.run(engineer, query)).isEqualTo(all);
    }

    /** Trino renews a key that has less than five minutes left, and a key ends no later than the grant behind it. */
    @Test
    void aKeyIsRenewedForTheUserAlthoughTheServiceMayNotRead() throws IOException {
        addSharedCatalog();
        Api analyst = SITE.newUser();
        trino.run(engineer, "create table " + taxi + ".trips as select 7 id");
        ADMIN.letUse(taxi, analyst);
        ADMIN.change(
                        "table",
                        taxi + ".trips",
                        analyst,
                        "add",
                        List.of("SELECT"),
                        "expires_at",
                        Instant.now().plusSeconds(240).toString())
                .ok();
        double before = renewals();

        assertThat(trino.run(analyst.name(), "select id from " + taxi + ".trips"))
                .containsExactly("7");

        assertThat(renewals()).isGreaterThan(before);
        assertThat(ADMIN.get(Api.OWN + "/audit?securable=" + taxi + ".trips").each("events", "principal"))
                .contains(analyst.name())
                .doesNotContain(service);
    }

    private static double renewals() {
        return ADMIN.get(SITE.url() + "/actuator/prometheus")
                .expect(200)
                .text()
                .lines()
                .filter(line -> line.startsWith("http_server_requests_seconds_count")
                        && line.contains("/tables/{table}/credentials")
                        && line.contains("status=\"200\""))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    @Test
    void aViewRunsAsItsAuthorAndAsNobodyWhomItMerelyNames() throws IOException {
        addSharedCatalog();
        Api analyst = SITE.newUser();
        trino.run(engineer, "create table " + taxi + ".payroll as select 9 id");
        trino.run(engineer, "create view " + taxi + ".headcount as select count(*) n from " + taxi + ".payroll");
        ADMIN.letRead(taxi + ".headcount", analyst);
        ADMIN.grant("schema", taxi, analyst, "CREATE TABLE");
        assertThat(trino.run(analyst.name(), "select n from " + taxi + ".headcount"))
                .containsExactly("1");

        trino.run(analyst.name(), "create view " + taxi + ".borrowed as select n from " + taxi + ".headcount");
        Warehouse own = Warehouse.of(analyst, taxi);
        ObjectNode version = own.send("GET", "/views/borrowed", null)
                .ok()
                .at("/metadata/versions/0")
                .asObject()
                .put("version-id", 2);
        version.withObject("/representations/0").put("sql", "select cast(id as bigint) n from " + taxi + ".payroll");
        own.send(
                        "POST",
                        "/views/borrowed",
                        json(
                                "updates",
                                List.of(
                                        json("action", "add-view-version", "view-version", version),
                                        json("action", "set-current-view-version", "view-version-id", -1),
                                        Warehouse.set("trino.run-as-owner", engineer))))
                .ok();

        String query = "select n from " + taxi + ".borrowed";
        assertThatThrownBy(() -> trino.run(analyst.name(), query))
                .hasMessageContaining("did not make its current version");
        assertThatThrownBy(
                        () -> trino.run(analyst.name(), query, "X-Trino-Extra-Credential", "token=" + analyst.token()))
                .hasMessageContaining("did not make its current version");
        assertThat(trino.run(
                        analyst.name(),
                        "select table_name from " + catalog + ".information_schema.views where table_schema = 'taxi'"))
                .containsExactly("headcount");
    }
}
