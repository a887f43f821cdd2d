package io.keydesk.policy.copy;

import static io.keydesk.rig.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.ServerTest;
import io.keydesk.core.Name;
import io.keydesk.core.StoragePath;
import io.keydesk.db.SqlTime;
import io.keydesk.policy.CopyRecipe;
import io.keydesk.policy.filter.Reader;
import io.keydesk.rig.Api;
import io.keydesk.rig.DeltaTable;
import io.keydesk.rig.FilterWorker;
import io.keydesk.rig.Group;
import io.keydesk.rig.HandWrittenDelta;
import io.keydesk.rig.Lake;
import io.keydesk.rig.ParquetFile;
import io.keydesk.rig.Policies;
import io.keydesk.rig.Reply;
import io.keydesk.rig.Warehouse;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Calls the routes of leases as a worker does. The files hold no real rows; FilteredCopyIT runs the real worker. */
class LeaseTest extends ServerTest {
    private static final FilterWorker WORKER = FilterWorker.register(site);
    private static final FilterWorker OTHER = FilterWorker.register(site);

    private final Lake lake = Lake.open("local", ServerTest::minio);
    private final String schema = admin.newSchema();
    private final String table = schema + ".t";
    private final HandWrittenDelta source = new HandWrittenDelta(lake, lake.root() + "/t");
    private final Policies policies = new Policies(admin);
    private String tableId;

    @BeforeEach
    void restrict() {
        source.start(DeltaTable.field("id", "integer"));
        tableId = id(admin.createTable(table, "data_source_format", "DELTA", "storage_location", source.folder()));
        policies.set(table, "p", "row_filter", "id > 0").ok();
        admin.vend(tableId, "READ").refused(503, "being built");
    }

    /** Takes leases until it gets one for this test's table. */
    private Optional<JsonNode> lease(FilterWorker worker) {
        while (true) {
            JsonNode lease = worker.api().post(FilterWorker.LEASES, json()).ok().path("lease");
            if (!lease.isObject() || lease.required("table").asString().equals(table)) {
                return Optional.of(lease).filter(JsonNode::isObject);
            }
            send(worker, lease, "failure", "reason", "It is another test's.").ok();
        }
    }

    private static Reply send(FilterWorker worker, JsonNode lease, String step, Object... fields) {
        return worker.api()
                .post(FilterWorker.LEASES + "/" + lease.required("id").asString() + "/" + step, json(fields));
    }

    private String write(JsonNode lease) {
        String part = UUID.randomUUID().toString();
        lake.put(
                lease.required("scratch_folder").asString() + "/" + part + "/part-0.parquet",
                ParquetFile.of("optional int32 id;", 1));
        return part;
    }

    private void build(FilterWorker worker, JsonNode lease) {
        String part = write(lease);
        send(worker, lease, "parts", "id", part, "sources", List.of("a")).ok();
        send(
                        worker,
                        lease,
                        "commit",
                        "parts",
                        List.of(part),
                        "source_version",
                        lease.required("delta_version").asString())
                .ok();
    }

    private String folder() {
        return admin.get("/tables/" + table).ok().required("storage_location").asString();
    }

    private List<String> dataFiles(String folder) {
        return Files.exists(Lake.file(folder))
                ? lake.files(folder).stream()
                        .filter(file -> file.matches("(.*/)?[-0-9a-f]{36}\\.parquet"))
                        .toList()
                : List.of();
    }

    private String state() {
        return policies.copies(table).get(0).required("state").asString();
    }

    private void age(String column, Duration by) {
        sql().update(
                        "update filtered_copy set " + column + " = ? where table_id = ?",
                        SqlTime.of(Instant.now().minus(by)),
                        UUID.fromString(tableId));
        policies.copies(table);
    }

    @Test
    void onlyAServiceWithItsOwnGrantIsAWorker() {
        admin.post(FilterWorker.LEASES, json()).refused(403, "a service with BUILD FILTERED COPIES");
        admin.change("metastore", "m", site.newUser(), "add", List.of("BUILD FILTERED COPIES"))
                .refused(400, "only to a service");
        WORKER.api().vend(tableId, "READ").refused(403, "USE CATALOG");
        JsonNode lease = lease(WORKER).orElseThrow();
        send(OTHER, lease, "keys").refused(409, "lease has ended");
        send(WORKER, lease, "keys").ok();
        assertThat(admin.get(Api.OWN + "/audit?principal=" + WORKER.api().name() + "&securable=" + table)
                        .each("events", "action"))
                .contains("VEND_READ", "VEND_READ_WRITE");
    }

    @Test
    void aCopyIsServedOnceItIsCommittedAndRefusedOnceItIsTooStale() {
        JsonNode lease = lease(WORKER).orElseThrow();
        assertThat(state()).isEqualTo("BUILDING");
        build(WORKER, lease);
        assertThat(admin.vend(tableId, "READ").ok().required("url").asString()).isEqualTo(folder());
        admin.vendPath(folder() + "/x", "PATH_READ").ok();
        assertThat(admin.get("/tables/" + table)
                        .ok()
                        .at("/properties/keydesk.filtered-from-version")
                        .asString())
                .isEqualTo("0");
        Warehouse iceberg = Warehouse.of(admin, schema);
        assertThat(iceberg.load("t").ok().at("/metadata/table-uuid").asString()).isEqualTo(tableId);

        sql().update(
                        "update filtered_copy set current_at = ? where table_id = ?",
                        SqlTime.of(Instant.EPOCH),
                        UUID.fromString(tableId));
        eventually(() ->
                assertThat(state()).as("an old copy of an unchanged table").isEqualTo("CURRENT"));
        assertThat(lease(WORKER)).isEmpty();

        source.commit(1, source.write("a.parquet"));
        assertThat(state()).isEqualTo("BEHIND");
        admin.vend(tableId, "READ").ok();
        age("current_at", Duration.ofMinutes(16));
        assertThat(state()).isEqualTo("STALE");
        for (Reply reply : List.of(admin.vend(tableId, "READ"), iceberg.load("t"), admin.get(DeltaTable.path(table)))) {
            reply.refused(503, "max-staleness");
        }
        build(WORKER, lease(WORKER).orElseThrow());
        assertThat(iceberg.load("t")
                        .ok()
                        .at("/metadata/snapshots/0/summary/total-data-files")
                        .asString())
                .isEqualTo("1");
    }

    @Test
    void aLateWorkerChangesNothing() {
        JsonNode late = lease(WORKER).orElseThrow();
        String first = write(late);
        send(WORKER, late, "parts", "id", first, "sources", List.of("a")).ok();
        assertThat(lease(OTHER)).isEmpty();
        age("lease_until", Duration.ofSeconds(1));
        JsonNode successor = lease(OTHER).orElseThrow();
        admin.vend(tableId, "READ").refused(503, "A worker stopped");
        assertThat(successor.at("/parts/0/id").asString())
                .as("work that can be kept")
                .isEqualTo(first);
        build(OTHER, successor);
        List<String> served = lake.files(folder());
        send(WORKER, late, "parts", "id", write(late), "sources", List.of("b")).refused(409, "lease has ended");
        send(WORKER, late, "commit", "parts", List.of(first), "source_version", "0")
                .refused(409, "lease has ended");
        assertThat(lake.files(folder())).isEqualTo(served);
        assertThat(dataFiles(folder())).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"policy", "tag", "schema", "drop"})
    void aBuildThatAChangeOvertakesIsNeverServed(String change) {
        policies.set(schema, "mask", "mask", "NULL", "column_tag", "pii").ok();
        String before = folder();
        JsonNode lease = lease(WORKER).orElseThrow();
        String part = write(lease);
        send(WORKER, lease, "parts", "id", part, "sources", List.of("a")).ok();
        switch (change) {
            case "policy" -> policies.set(table, "p", "row_filter", "id > 5").ok();
            case "tag" -> policies.tag(table, "id", "pii").ok();
            case "drop" -> admin.delete("/tables/" + table).expect(200);
            default -> {
                source.commit(
                        1,
                        HandWrittenDelta.columns(
                                DeltaTable.field("id", "integer"), DeltaTable.field("more", "string")));
                admin.post(Api.OWN + "/tables/" + table + "/refresh", json()).refused(403, "The policy p");
                Api other = site.newUser();
                policies.set(table, "p", "row_filter", "id > 0", "except", List.of(other.name()))
                        .ok();
                admin.letUse(schema, other);
                admin.grant("table", table, other, "MODIFY");
                other.post(Api.OWN + "/tables/" + table + "/refresh", json()).ok();
            }
        }
        send(WORKER, lease, "commit", "parts", List.of(part), "source_version", "0")
                .refused(409, "lease has ended");
        admin.vend(tableId, "READ").expect(change.equals("drop") ? 404 : 503);
        eventually(() -> assertThat(dataFiles(before)).isEmpty());
    }

    @Test
    void aReaderWhoseGroupsChangeIsNotGivenTheCopyOfBefore() {
        Api reader = site.newUser();
        admin.letRead(table, reader);
        Group trusted = Group.create(admin, reader.id());
        policies.set(table, "narrow", "row_filter", "id > 5", "except", List.of(trusted.name(), admin.name()))
                .ok();
        JsonNode lease = lease(WORKER).orElseThrow();
        trusted.remove(reader.id()).expect(200);
        build(WORKER, lease);
        reader.vend(tableId, "READ").refused(503, "being built");
        reader.vendPath(folder(), "PATH_READ").expect(403);
        admin.vend(tableId, "READ").ok();
    }

    @Test
    void aFailureIsShownAndAnIdleCopyIsDeleted() {
        send(WORKER, lease(WORKER).orElseThrow(), "failure", "reason", "It rained.")
                .ok();
        admin.vend(tableId, "READ").refused(503, "It rained.");
        assertThat(admin.get(Api.OWN + "/tables/" + table + "/health").text()).contains("It rained.");
        assertThat(lease(WORKER)).isEmpty();
        age("failed_at", Duration.ofMinutes(2));
        build(WORKER, lease(WORKER).orElseThrow());
        age("read_at", Duration.ofDays(8));
        policies.tag(schema, null, "wakes-the-cleaner").ok();
        eventually(() -> assertThat(policies.copies(table)).isEmpty());
        assertThat(dataFiles(folder())).isEmpty();
    }

    @Test
    void theLogOfALongLivedCopyGetsACheckpoint() {
        for (int version = 1; version <= 52; version++) {
            build(WORKER, lease(WORKER).orElseThrow());
            source.commit(version, json("commitInfo", json()));
        }
        assertThat(lake.files(folder())).anyMatch(file -> file.endsWith("50.checkpoint.parquet"));
        assertThat(Warehouse.of(admin, schema)
                        .load("t")
                        .ok()
                        .at("/metadata/snapshots/0/summary/total-data-files")
                        .asString())
                .isEqualTo("1");
        sql().update("update filter_garbage set delete_at = ? where folder = ?", SqlTime.of(Instant.EPOCH), folder());
        policies.tag(schema, null, "wakes-the-cleaner").ok();
        eventually(() -> assertThat(dataFiles(folder())).hasSize(1));
    }

    @Test
    void noCopyIsMadePastTheLimit() {
        CopyRecipe recipe = new CopyRecipe(UUID.randomUUID(), StoragePath.parse(lake.root()), List.of(), "true", null);
        assertThat(bean(CopyStore.class)
                        .want(recipe, UUID.fromString(tableId), new Reader(Name.of("x"), Set.of(), Set.of()), 1))
                .isFalse();
    }

    @Test
    void aCopyThatOutgrowsTheRoomGivesBackWhatItTook() {
        JsonNode lease = lease(WORKER).orElseThrow();
        String first = write(lease);
        send(WORKER, lease, "parts", "id", first, "sources", List.of("a")).ok();
        sql().update("update filtered_part set bytes = ? where id = ?", Long.MAX_VALUE / 2, UUID.fromString(first));
        send(WORKER, lease, "parts", "id", write(lease), "sources", List.of("b"))
                .refused(400, "max-size");
        assertThat(bean(PartStore.class).totalBytes()).isLessThan(Long.MAX_VALUE / 2);
        assertThat(dataFiles(folder())).isEmpty();
    }
}
