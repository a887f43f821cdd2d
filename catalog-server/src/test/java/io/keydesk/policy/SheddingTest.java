package io.keydesk.policy;

import static io.keydesk.rig.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.FakeSts;
import io.keydesk.ServerTest;
import io.keydesk.rig.Api;
import io.keydesk.rig.Policies;
import io.keydesk.rig.Warehouse;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The owner of a table, who may also create tables and keys around it, tries to get out from under a policy of the schema. */
class SheddingTest extends ServerTest {
    private final String zone = admin.newZone(FakeSts.BUCKET);
    private final String schema = admin.newSchema();
    private final String catalog = schema.replace(".taxi", "");
    private final String table = schema + ".t";
    private final String folder = "s3://cloud/" + zone + "/data/t";
    private final Api owner = site.newUser();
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
}
