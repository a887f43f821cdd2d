package io.keydesk.trash;

import static io.keydesk.rig.Api.json;
import static io.keydesk.rig.Site.unique;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.ServerTest;
import io.keydesk.product.ContractNoteStore;
import io.keydesk.product.DataContract;
import io.keydesk.rig.Api;
import io.keydesk.rig.DeltaTable;
import io.keydesk.rig.Warehouse;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class PurgeLeavesNothingTest extends ServerTest {
    /** The tables that keep an object's history, or what may still be in its folder, after its purge. */
    private static final Set<String> HISTORY = Set.of(
            "securable",
            "former_name",
            "privilege_grant",
            "grant_history",
            "audit_event",
            "claim",
            "live_key",
            "tag",
            "data_policy",
            "restricted_folder",
            "live_listing");

    /** It looks in every column of ids that the database has, so a later feature's table cannot be forgotten. */
    @Test
    void noRowOfAPurgedCatalogRemainsButItsHistory() {
        String words = unique("confidential");
        String schema = admin.newSchema("comment", words, "properties", json("k", words));
        String catalog = schema.replace(".taxi", "");
        DeltaTable table = DeltaTable.create(admin, schema + ".t");
        table.update(admin, DeltaTable.commit(1)).ok();
        admin.createIn(
                        "/tables",
                        schema + ".v",
                        "table_type",
                        "VIEW",
                        "view_definition",
                        "select 1",
                        "view_dependencies",
                        json("dependencies", List.of(json("table", json("table_full_name", schema + ".t")))))
                .ok();
        admin.createIn("/volumes", schema + ".t", "volume_type", "MANAGED", "comment", words)
                .ok();
        admin.createIn("/models", schema + ".t", "comment", words).ok();
        admin.addVersion(schema + ".t").ok();
        admin.createFunction(schema + ".t").ok();
        admin.patch("/functions/" + schema + ".t", json("comment", words)).ok();
        UUID schemaId = UUID.fromString(
                admin.get("/schemas/" + schema).ok().required("schema_id").asString());
        UUID catalogId = UUID.fromString(
                admin.get("/catalogs/" + catalog).ok().required("id").asString());
        admin.createManaged(schema + ".converted", "properties", json("keydesk.iceberg-reads", "true"))
                .ok();
        Warehouse.of(admin, schema).load("converted").ok();
        admin.vend(table.id(), "READ").ok();
        admin.post(
                        Api.OWN + "/access-requests",
                        json(
                                "securable_type",
                                "schema",
                                "securable",
                                schema,
                                "privileges",
                                List.of("SELECT"),
                                "reason",
                                words,
                                "duration_seconds",
                                60))
                .ok();
        bean(ContractNoteStore.class).put(schemaId, "orders:1.0.0", DataContract.Note.EMPTY.withDescription(words));
        assertThat(tablesWithRowsOf(catalogId, schemaId))
                .contains(
                        "table_state",
                        "search_text",
                        "model_version",
                        "contract_note",
                        "delta_commit",
                        "lineage_edge",
                        "conversion",
                        "access_request",
                        "last_use");

        admin.delete("/catalogs/" + catalog + "?force=true").expect(200);
        admin.delete(Api.OWN + "/trash/" + catalogId).expect(200);
        eventually(() -> assertThat(tablesWithRowsOf(catalogId, schemaId)).isSubsetOf(HISTORY));
        assertThat(sql().queryForList(
                                "select kind from securable where details like ?", String.class, "%" + words + "%"))
                .isEmpty();
        assertThat(admin.get(Api.OWN + "/grants?include_ended=true&within=" + catalog)
                        .each("grants", "securable"))
                .contains(schema + ".t");
    }

    private static List<String> tablesWithRowsOf(UUID catalogId, UUID schemaId) {
        return sql()
                .queryForList(
                        "select lower(table_name) as t, column_name as c from information_schema.columns where lower(data_type) = 'uuid' and lower(table_schema) = 'public'")
                .stream()
                .filter(column -> !sql().queryForList(
                                "select 1 from " + column.get("t") + " where " + column.get("c")
                                        + " in (select id from securable where id = ? or parent_id in (?, ?)) limit 1",
                                catalogId,
                                catalogId,
                                schemaId)
                        .isEmpty())
                .map(column -> String.valueOf(column.get("t")))
                .toList();
    }
}
