package io.keydesk.change;

import static io.keydesk.rig.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.ServerTest;
import io.keydesk.db.ConnectionPool;
import io.keydesk.db.cache.ChangeLog;
import io.keydesk.rig.Api;
import io.keydesk.rig.Reply;
import io.keydesk.rig.Scratch;
import io.keydesk.rig.Site;
import io.keydesk.rig.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Stops a large change half way, by locking a row that it must write, and checks what others can do meanwhile and how it then ends. */
class LargeChangeTest extends ServerTest {
    private static final int TABLES = 12;

    private final String schema = admin.newSchema();
    private final String catalog = schema.replace(".taxi", "");
    private final String elsewhere = admin.newSchema();
    private final String folder = "file:///keydesk-test/" + catalog;
    private final String word = Site.unique("word");
    private final String schemaId =
            admin.get("/schemas/" + schema).ok().required("schema_id").asString();
    private final List<UUID> tableIds = IntStream.range(0, TABLES)
            .mapToObj(i -> admin.createTable(schema + ".t" + i, "storage_location", folder + "/t" + i, "comment", word))
            .map(table -> UUID.fromString(id(table)))
            .toList();

    private static CompletableFuture<Reply> inBackground(Supplier<Reply> request) {
        return CompletableFuture.supplyAsync(request, task -> new Thread(task).start());
    }

    /** The large change must still be in its first attempt afterwards, or else a timeout would decide the outcome. */
    private static Reply halfWay(String rows, UUID id, String method, Supplier<Reply> large, Runnable others)
            throws SQLException {
        return whileWaiting(rows, id, method, large, () -> {
            others.run();
            assertThat(threadsIn("LargeChanges.workAndFinish")).isOne();
        });
    }

    /** Runs the others' work while the change waits in this method for the rows of the query. */
    private static Reply whileWaiting(String rows, UUID id, String method, Supplier<Reply> change, Runnable others)
            throws SQLException {
        CompletableFuture<Reply> answer;
        try (Connection holder = lock(rows, id)) {
            answer = inBackground(change);
            eventually(() -> assertThat(threadsIn(method)).isOne());
            others.run();
            assertThat(answer).isNotDone();
            holder.rollback();
        }
        return answer.join();
    }

    private Reply duringDrop(Api caller, Runnable others) throws SQLException {
        return halfWay(
                "select * from claim where securable_id = ?",
                tableIds.get(0),
                "DroppedFolders.releaseExternalFolders",
                () -> caller.delete("/schemas/" + schema + "?force=true"),
                others);
    }

    private Reply duringRestore(Runnable others) throws SQLException {
        admin.delete("/schemas/" + schema + "?force=true").expect(200);
        return halfWay(
                "select * from securable where id = ?", tableIds.get(0), "DropWriter.restore", this::restore, others);
    }

    private Reply restore() {
        return admin.post(Api.OWN + "/trash/" + schemaId + "/restore", json());
    }

    /** None of these may send a large change back to its start. */
    private void ordinaryWorkElsewhere() {
        String table = elsewhere + "." + Site.unique("t");
        admin.createTable(table).ok();
        admin.grant("table", table, admin, "SELECT");
        admin.patch("/tables/" + table, json("comment", "edited")).ok();
        String requests = Api.OWN + "/access-requests";
        JsonNode request = admin.post(
                        requests,
                        json(
                                "securable_type",
                                "table",
                                "securable",
                                table,
                                "privileges",
                                List.of("MODIFY"),
                                "reason",
                                "a study",
                                "duration_seconds",
                                3600))
                .ok();
        admin.post(requests + "/" + request.required("id").asString() + "/withdraw", json())
                .ok();
        admin.delete("/tables/" + table).expect(200);
        admin.exchange(admin.token(), "").ok();
    }

    private static long committedAheadOfLockSince(long epoch) {
        return sql().queryForObject("select count(began_ahead_at) from change_log where epoch > ?", Long.class, epoch);
    }

    private List<String> found() {
        return admin.get(Api.OWN + "/search?q=" + word).each("results", "securable");
    }

    @Test
    void otherCatalogsChangeDuringADropAndDuringARestore() throws SQLException {
        long before = epoch();
        duringDrop(admin, () -> {
                    ordinaryWorkElsewhere();
                    admin.get("/tables/" + schema + ".t1").ok();
                })
                .expect(200);
        admin.get("/tables/" + schema + ".t1").expect(404);
        restore().ok();
        assertThat(committedAheadOfLockSince(before)).isEqualTo(2);

        assertThat(duringRestore(this::ordinaryWorkElsewhere)
                        .ok()
                        .required("objects")
                        .asInt())
                .isEqualTo(TABLES + 1);
        assertThat(committedAheadOfLockSince(before)).isEqualTo(4);
        admin.get("/tables/" + schema + ".t1").ok();
    }

    @Test
    void twoLargeChangesInDifferentCatalogsWorkAtOnce() throws SQLException {
        long before = epoch();
        duringDrop(
                        admin,
                        () -> admin.delete("/schemas/" + elsewhere + "?force=true")
                                .expect(200))
                .expect(200);
        assertThat(committedAheadOfLockSince(before)).isEqualTo(2);
    }

    private static Object select(String type, String name, Api holder, String verb) {
        return json("securable_type", type, "securable", name, "principal", holder.name(), verb, List.of("SELECT"));
    }

    private Reply changeAll(Api caller, Api holder, String verb, String... moreSchemas) {
        List<Object> changes = new ArrayList<>();
        for (int i = 0; i < TABLES; i++) {
            changes.add(select("table", schema + ".t" + i, holder, verb));
        }
        for (String more : moreSchemas) {
            changes.add(select("schema", more, holder, verb));
        }
        return caller.post(Api.OWN + "/grant-changes", json("changes", changes));
    }

    private Reply duringRevokes(Api caller, Api holder, Runnable others) throws SQLException {
        return halfWay(
                "select * from privilege_grant where privilege = 'SELECT' and securable_id = ?",
                tableIds.get(0),
                "GrantQueries.end",
                () -> changeAll(caller, holder, "remove"),
                others);
    }

    @Test
    void aBatchOfRevokesHoldsUpNoOtherCatalogAndCountsOnceItIsAcknowledged() throws SQLException {
        Api analyst = site.newUser();
        admin.letUse(schema, analyst);
        changeAll(admin, analyst, "add").ok();
        // A first sign-in binds an identity, which concerns every catalog.
        analyst.get("/tables/" + schema + ".t0").ok();
        long before = epoch();

        duringRevokes(admin, analyst, () -> {
                    ordinaryWorkElsewhere();
                    analyst.get("/tables/" + schema + ".t0").ok();
                })
                .ok();

        assertThat(committedAheadOfLockSince(before)).isOne();
        analyst.get("/tables/" + schema + ".t0").refused(403, "SELECT");
    }

    @Test
    void aBatchForTwoCatalogsRunsUnderTheWriteLock() {
        Api analyst = site.newUser();
        long before = epoch();
        changeAll(admin, analyst, "add", elsewhere).ok();
        assertThat(committedAheadOfLockSince(before)).isZero();
        assertThat(admin.get(Api.OWN + "/grants?principal=" + analyst.name()).each("grants", "privilege"))
                .hasSize(TABLES + 1);
    }

    @Test
    void aChangeInTheSameCatalogWaitsAndThenSeesTheOutcome() throws SQLException {
        List<CompletableFuture<Reply>> late = new ArrayList<>();
        duringDrop(admin, () -> {
                    late.add(inBackground(() -> admin.createTable(schema + ".late")));
                    eventually(() -> assertThat(threadsIn("TurnsByKey.take")).isOne());
                    ordinaryWorkElsewhere();
                })
                .expect(200);
        late.get(0).join().refused(404, "SCHEMA_NOT_FOUND");
    }

    @Test
    void aCatalogThatAnotherReplicaHasLockedHoldsUpOnlyChangesThatEnterIt() throws SQLException {
        UUID catalogId = UUID.fromString(
                admin.get("/catalogs/" + catalog).ok().required("id").asString());
        Api analyst = site.newUser();
        List<Object> inBoth =
                List.of(select("schema", elsewhere, analyst, "add"), select("schema", schema, analyst, "add"));

        whileWaiting(
                        "select * from securable where id = ?",
                        catalogId,
                        "CatalogQueue.runInTurn",
                        () -> admin.post(Api.OWN + "/grant-changes", json("changes", inBoth)),
                        this::ordinaryWorkElsewhere)
                .ok();

        assertThat(admin.get(Api.OWN + "/grants?principal=" + analyst.name()).each("grants", "securable"))
                .containsExactlyInAnyOrder(elsewhere, schema);
    }

    @Test
    void aDropIsRefusedIfItsCallerIsDeactivatedMeanwhile() throws SQLException {
        Api owner = site.newUser();
        admin.letUse(schema, owner);
        admin.patch("/schemas/" + schema, json("owner", owner.name())).ok();
        String ownerPath = Api.USERS + "/" + owner.id();

        duringDrop(
                        owner,
                        () -> admin.scim(ownerPath, "op", "replace", "path", "active", "value", false)
                                .ok())
                .refused(403, "deactivated");

        admin.get("/tables/" + schema + ".t0").ok();
        assertThat(admin.get(Api.OWN + "/audit?action=DROP&outcome=ALLOWED&within=" + catalog)
                        .each("events", "action"))
                .isEmpty();
    }

    @Test
    void aBatchIsRefusedIfWhatItsCallerOwnsIsHandedOverMeanwhile() throws SQLException {
        Api leaver = site.newUser();
        Api heir = site.newUser();
        admin.letUse(schema, leaver);
        admin.patch("/schemas/" + schema, json("owner", leaver.name())).ok();
        changeAll(leaver, heir, "add").ok();
        String handOver = Api.OWN + "/principals/" + leaver.name() + "/hand-over";

        duringRevokes(
                        leaver,
                        heir,
                        () -> admin.post(handOver, json("to", heir.name())).ok())
                .expect(403);

        assertThat(admin.get(Api.OWN + "/grants?principal=" + heir.name()).each("grants", "privilege"))
                .filteredOn("SELECT"::equals)
                .hasSize(TABLES);
    }

    @Test
    void aDropRunsAgainAfterAChangeByAReplicaOfAnEarlierRelease() throws SQLException {
        long before = epoch();
        duringDrop(admin, () -> {
                    admin.createTable(elsewhere + ".t").ok();
                    sql().update("update change_log set within_catalogs = null where epoch = ?", epoch());
                })
                .expect(200);
        assertThat(committedAheadOfLockSince(before)).isZero();
        admin.get("/schemas/" + schema).expect(404);
    }

    @Test
    void aChangeGivesWayToAnotherThatBeganAheadAtTheSameTime() {
        EpochStore.Epoch before = bean(EpochStore.class).read();
        admin.delete("/schemas/" + schema + "?force=true").expect(200);
        OffsetDateTime began = sql().queryForObject("select max(began_ahead_at) from change_log", OffsetDateTime.class);
        EpochStore.Epoch after = bean(EpochStore.class).read();

        ChangeLog log = bean(ChangeLog.class);
        assertThat(log.allKeptWithinCatalogs(before.mark(), after.mark(), began.toInstant()))
                .isFalse();
        assertThat(log.allKeptWithinCatalogs(
                        before.mark(), after.mark(), began.toInstant().plusNanos(2000)))
                .isTrue();
    }

    @Test
    void aRestoreIsRefusedIfAnotherCatalogTakesOneOfItsFoldersMeanwhile() throws SQLException {
        duringRestore(() -> admin.createTable(elsewhere + ".t", "storage_location", folder + "/t5/inside")
                        .ok())
                .refused(400, "t5", "no longer free");
        admin.get("/schemas/" + schema).expect(404);
    }

    @Test
    void aRestoreRunsAgainAfterAPurgeSinceThatMayEraseTheClaimToAFolder() throws SQLException {
        String purged = id(admin.createTable(elsewhere + ".t"));
        admin.delete("/tables/" + elsewhere + ".t").expect(200);
        long before = epoch();
        duringRestore(() -> admin.delete(Api.OWN + "/trash/" + purged).expect(200))
                .ok();
        assertThat(committedAheadOfLockSince(before)).as("the drop alone").isOne();
    }

    @Test
    void theRestoreOfACatalogRunsAgainIfAnotherCatalogGetsANameMeanwhile() throws SQLException {
        String catalogId = admin.get("/catalogs/" + catalog).ok().required("id").asString();
        admin.delete("/catalogs/" + catalog + "?force=true").expect(200);
        long before = epoch();
        halfWay(
                        "select * from claim where securable_id = ?",
                        tableIds.get(0),
                        "DropWriter.restore",
                        () -> admin.post(Api.OWN + "/trash/" + catalogId + "/restore", json()),
                        () -> admin.post("/catalogs", json("name", Site.unique("other")))
                                .ok())
                .ok();
        assertThat(committedAheadOfLockSince(before)).isZero();
    }

    @Test
    void oneCallersLargeChangesPastAQuarterOfThePoolWaitAndAnothersDoNot() throws SQLException {
        int places = bean(ConnectionPool.class).getMaximumPoolSize() / 4;
        List<String> schemas = IntStream.rangeClosed(0, places)
                .mapToObj(i -> admin.newSchema())
                .toList();
        Api owner = site.newUser();
        admin.letUse(schema, owner);
        admin.patch("/schemas/" + schema, json("owner", owner.name())).ok();
        owner.get("/schemas/" + schema).ok();
        List<CompletableFuture<Reply>> drops = new ArrayList<>();
        try (Connection holder = lock("select * from clock where id = ?", 1)) {
            schemas.forEach(name -> drops.add(inBackground(() -> admin.delete("/schemas/" + name + "?force=true"))));
            eventually(() -> {
                assertThat(threadsIn("LargeChanges.tryAheadOfLock")).isEqualTo(places + 1);
                assertThat(threadsIn("LargeChanges.workAndFinish")).isEqualTo(places);
            });
            drops.add(inBackground(() -> owner.delete("/schemas/" + schema + "?force=true")));
            eventually(() -> assertThat(threadsIn("LargeChanges.workAndFinish")).isEqualTo(places + 1));
            holder.rollback();
        }
        drops.forEach(drop -> drop.join().expect(200));
    }

    @Test
    void aRestoreIsRefusedIfAnotherCatalogRegistersOneOfItsIcebergTablesMeanwhile() throws SQLException, IOException {
        Path original = Scratch.folder("ice");
        Path copy = Scratch.folder("copy");
        String file = Warehouse.of(admin, schema)
                .create("ice", "location", original.toString())
                .ok()
                .required("metadata-location")
                .asString();
        Path copied = Files.createDirectory(copy.resolve("metadata")).resolve("0.metadata.json");
        Files.writeString(
                copied,
                Files.readString(Path.of(file.replaceFirst("^file:", "")))
                        .replace(original.toString(), copy.toString()));

        duringRestore(() -> Warehouse.of(admin, elsewhere)
                        .register("fork", "file://" + copied)
                        .ok())
                .refused(400, "fork");
    }

    @Test
    void searchFollowsAllThatACatalogHoldsThroughItsDropAndRestore() {
        String catalogId = admin.get("/catalogs/" + catalog).ok().required("id").asString();
        admin.delete("/catalogs/" + catalog + "?force=true").expect(200);
        assertThat(found()).isEmpty();
        admin.post(Api.OWN + "/trash/" + catalogId + "/restore", json()).ok();
        assertThat(found()).hasSize(TABLES);
        admin.delete("/schemas/" + schema + "?force=true").expect(200);
        assertThat(found()).isEmpty();
        restore().ok();
        assertThat(found()).hasSize(TABLES);
    }
}
