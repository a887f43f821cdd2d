package io.keydesk.policy;

import static io.keydesk.rig.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.FakeSts;
import io.keydesk.ServerTest;
import io.keydesk.core.Name;
import io.keydesk.db.SqlTime;
import io.keydesk.policy.filter.Reader;
import io.keydesk.rig.Api;
import io.keydesk.rig.DeltaTable;
import io.keydesk.rig.HandWrittenDelta;
import io.keydesk.rig.Lake;
import io.keydesk.rig.Policies;
import io.keydesk.rig.Warehouse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** The owner of a table, who may also create tables and keys around it, tries to get out from under a policy of the schema. */
class SheddingTest extends ServerTest {
    private final String zone = admin.newZone(FakeSts.BUCKET);
    private final String schema = admin.newSchema();
    private final String catalog = schema.replace(".taxi", "");
    private final String table = schema + ".t";
    private final String folder = "s3://cloud/" + zone + "/data/t";
    private final Api owner = site.newUser();
    private final Lake lake = Lake.open("local", ServerTest::minio);
    private final Policies policies = new Policies(admin);

    @BeforeEach
    void createTable() {
        admin.post("/schemas", json("catalog_name", catalog, "name", "other")).ok();
        admin.grant("catalog", catalog, owner, "USE CATALOG", "USE SCHEMA", "CREATE TABLE", "CREATE VOLUME");
        admin.grant("external_location", zone, owner, "CREATE EXTERNAL TABLE", "CREATE EXTERNAL VOLUME", "READ FILES");
        owner.createTable(table, "storage_location", folder).ok();
    }

    @Test
    void aTagThatAPolicyReadsIsRemovedOnlyByItsManager() {
        policies.set(catalog, "rows", "row_filter", "id > 0", "table_tag", "level=secret")
                .ok();
        policies.set(catalog, "values", "mask", "NULL", "column_tag", "pii").ok();
        Policies asOwner = new Policies(owner);
        asOwner.tag(table, null, "level", "value", "Secret").ok();
        asOwner.tag(table, "id", "pii").ok();
        asOwner.tag(table, null, "level", "value", "public").refused(403, "manages the policy rows");
        asOwner.tag(table, "id", "pii", "removed", true).refused(403, "manages the policy values");
        owner.delete("/entity-tag-assignments/tables/" + table + "/tags/level").refused(403, "manages the policy rows");
        policies.tag(table, "id", "pii", "removed", true).ok();
        policies.tag(table, null, "level", "removed", true).ok();
        assertThat(owner.get("/tables/" + table)
                        .ok()
                        .required("storage_location")
                        .asString())
                .isEqualTo(folder);

        policies.tag(schema, null, "level", "value", "secret").ok();
        asOwner.tag(table, null, "level", "value", "public").ok();
        assertThat(owner.get("/tables/" + table)
                        .ok()
                        .required("storage_location")
                        .asString())
                .contains("/filtered/");
    }

    @Test
    void aTableLeavesAPolicysReachOnlyWithItsManager() {
        Warehouse iceberg = Warehouse.of(owner, schema);
        iceberg.create("i").ok();
        policies.set(schema, "p", "row_filter", "id > 0").ok();
        Warehouse other = Warehouse.of(owner, catalog + ".other");
        iceberg.rename("i", other, "i").refused(403, "manages the policy p");
        iceberg.rename("i", iceberg, "j").expect(204);
        iceberg.as(admin).rename("j", other, "i").expect(204);
    }

    @Test
    void aDroppedTablesFolderStaysClosedUntilAManagerReleasesIt() {
        policies.set(schema, "p", "row_filter", "id > 0").ok();
        String id = id(owner.get("/tables/" + table));
        owner.delete("/tables/" + table).expect(200);
        owner.delete(Api.OWN + "/trash/" + id).expect(200);
        for (String path : List.of(folder, folder + "/region=US", "s3://cloud/" + zone + "/data")) {
            owner.vendPath(path, "PATH_READ").refused(403, "dropped under a row filter");
            owner.vendPath(path, "PATH_CREATE_TABLE").refused(403, "dropped under a row filter");
            owner.createTable(catalog + ".other.t", "storage_location", path)
                    .refused(403, "dropped under a row filter");
            owner.createIn("/volumes", table, "volume_type", "EXTERNAL", "storage_location", path)
                    .refused(403, "dropped under a row filter");
        }
        admin.post(Api.OWN + "/storage-checks", json("url", folder + "/region=US"))
                .refused(400, "inside the folder");
        owner.createTable(table, "storage_location", folder).ok();
        assertThat(policies.restrictedFolderOf(table)).isEmpty();
        owner.delete("/tables/" + table).expect(200);

        String held = Api.OWN + "/restricted-folders/"
                + policies.restrictedFolderOf(table).orElseThrow();
        assertThat(new Policies(owner).restrictedFolderOf(table)).isEmpty();
        owner.delete(held).refused(403, "MANAGE");
        admin.delete(held).ok();
        owner.vendPath(folder, "PATH_READ").ok();
    }

    @Test
    void anOlderEntryForTheFolderCannotBeRestoredAndTheTableItselfCan() {
        String older = id(owner.get("/tables/" + table));
        owner.delete("/tables/" + table).expect(200);
        String newer = id(admin.createTable(schema + ".newer", "storage_location", folder));
        policies.set(schema + ".newer", "p", "row_filter", "id > 0").ok();
        admin.delete("/tables/" + schema + ".newer").expect(200);
        owner.post(Api.OWN + "/trash/" + older + "/restore", json()).refused(400, "dropped under a row filter");
        admin.post(Api.OWN + "/trash/" + newer + "/restore", json()).ok();
        assertThat(policies.restrictedFolderOf(schema + ".newer")).isEmpty();
        admin.vend(newer, "READ_WRITE").refused(403, "The policy p");
    }

    @Test
    void aFilterCannotBeUsedToProbeAMaskFromAbove() {
        policies.set(catalog, "values", "mask", "NULL", "columns", List.of("id"))
                .ok();
        new Policies(owner).set(table, "probe", "row_filter", "id > 100").refused(403, "could reveal");
        policies.set(table, "rows", "row_filter", "id > 100").ok();
    }

    @Test
    void onlyAPolicysManagerMovesItsCopiesAndTheyStayClosedWithoutTheirRoot() {
        admin.grant("catalog", catalog, owner, "CREATE SCHEMA");
        admin.grant("external_location", zone, owner, "CREATE MANAGED STORAGE");
        String root = "s3://cloud/" + zone + "/root";
        owner.post("/schemas", json("catalog_name", catalog, "name", "own", "storage_root", root))
                .ok();
        Warehouse iceberg = Warehouse.of(owner, schema);
        iceberg.create("i").ok();
        policies.set(catalog, "p", "row_filter", "id > 0").ok();
        owner.send("PATCH", "/schemas/" + catalog + ".own", json("storage_root", root + "2"))
                .refused(403, "manages the policy p");
        iceberg.rename("i", Warehouse.of(owner, catalog + ".own"), "i").refused(403, "another storage root");

        sql().update(
                        "insert into filter_garbage values (?, '', ?)",
                        root + "/__unitystorage/filtered/" + UUID.randomUUID() + "/" + UUID.randomUUID(),
                        SqlTime.of(Instant.now().plusSeconds(600)));
        owner.delete("/schemas/" + catalog + ".own").expect(200);
        owner.vendPath(root, "PATH_READ").refused(403, "a filtered copy");
        owner.createTable(catalog + ".other.t", "storage_location", root).refused(400, "a filtered copy");
    }

    @Test
    void aRestrictedCreatorCannotKeepAKeyToTheTablesFolder() {
        policies.set(schema, "p", "row_filter", "id > 0").ok();
        owner.vendPath(folder + "x/new", "PATH_CREATE_TABLE").ok();
        owner.createTable(schema + ".new", "storage_location", folder + "x/new").refused(400, "a path key");
    }

    private static Map<String, Object> column(int position, String name, Map<String, Object> metadata) {
        return json(
                "name",
                name,
                "position",
                position,
                "type_name",
                "STRING",
                "type_text",
                "string",
                "nullable",
                true,
                "type_json",
                JsonMapper.shared()
                        .writeValueAsString(
                                json("name", name, "type", "string", "nullable", true, "metadata", metadata)));
    }

    @Test
    void aColumnCannotBeReadUnderALookAlikeName() {
        policies.set(catalog, "p", "mask", "NULL", "columns", List.of("salary")).ok();
        String id = id(admin.createTable(
                schema + ".alike",
                "storage_location",
                lake.root() + "/alike",
                "columns",
                List.of(column(0, "salary", json()), column(1, "\u017Falary", json()))));
        admin.vend(id, "READ").refused(403, "differ only in letter case");
    }

    @Test
    void aHashDoesNotTakeThePlaceOfAMaskFromAbove() {
        String hashed = schema + ".hashed";
        UUID id = UUID.fromString(id(admin.createTable(
                hashed, "storage_location", lake.root() + "/hashed", "columns", List.of(column(0, "card", json())))));
        policies.set(catalog, "p", "mask", "LAST_4", "columns", List.of("card")).ok();
        policies.set(hashed, "mine", "mask", "HASH", "columns", List.of("card")).ok();
        PolicyResolver resolver = bean(PolicyResolver.class);
        assertThat(resolver.resolveAgain(
                                resolver.chainTo(id).orElseThrow(), new Reader(Name.of("x"), Set.of(), Set.of()))
                        .orElseThrow()
                        .recipe()
                        .columns())
                .extracting(CopyRecipe.Output::mask)
                .containsExactly(Mask.REDACT);
    }

    @Test
    void aColumnThatHadNoIdIsFollowedThroughItsRename() {

        HandWrittenDelta source = new HandWrittenDelta(lake, lake.root() + "/renamed");
        source.start(DeltaTable.field("salary", "string"));
        String renamed = schema + ".renamed";
        String id = id(admin.createTable(
                renamed, "data_source_format", "DELTA", "storage_location", source.folder(), "columns", List.of()));
        admin.letRead(renamed, owner);
        policies.set(renamed, "p", "mask", "NULL", "columns", List.of("salary"), "to", List.of(owner.name()))
                .ok();
        source.commit(1, HandWrittenDelta.columns(mapped("old", 1, "salary"), mapped("salary", 2, "col-2")));
        admin.post(Api.OWN + "/tables/" + renamed + "/refresh", json()).ok();
        owner.vend(id, "READ").refused(403, "whose name another column has taken");
        policies.set(renamed, "p", "mask", "NULL", "columns", List.of("salary", "old"), "to", List.of(owner.name()))
                .ok();
        owner.vend(id, "READ").refused(503, "being built");
    }

    private static Map<String, Object> mapped(String name, int id, String physicalName) {
        return json(
                "name",
                name,
                "type",
                "string",
                "nullable",
                true,
                "metadata",
                json("delta.columnMapping.id", id, "delta.columnMapping.physicalName", physicalName));
    }

    @Test
    void aRestoredManagedTableLeavesNoRestrictedFolderAndHealthNamesNoVersion() {
        Warehouse.of(owner, schema).create("i").ok();
        String id = id(owner.get("/tables/" + schema + ".i"));
        policies.set(schema, "p", "row_filter", "id > 0").ok();
        owner.delete("/tables/" + schema + ".i").expect(200);
        assertThat(policies.restrictedFolderOf(schema + ".i")).isPresent();
        admin.post(Api.OWN + "/trash/" + id + "/restore", json()).ok();
        assertThat(policies.restrictedFolderOf(schema + ".i")).isEmpty();
        assertThat(owner.get(Api.OWN + "/tables/" + schema + ".i/health").ok().hasNonNull("version"))
                .isFalse();
    }
}
