package io.keydesk.policy;

import static io.keydesk.rig.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.FakeSts;
import io.keydesk.ServerTest;
import io.keydesk.rig.Api;
import io.keydesk.rig.DeltaTable;
import io.keydesk.rig.Group;
import io.keydesk.rig.Policies;
import io.keydesk.rig.Reply;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PolicyRoutesTest extends ServerTest {
    private static final List<Object> COLUMNS =
            List.of(Api.column("id", "int"), Api.column("region", "string"), Api.column("salary", "double"));

    private final String schema = admin.newSchema();
    private final String catalog = schema.replace(".taxi", "");
    private final String table = schema + ".staff";
    private final String tableId = id(admin.createTable(table, "columns", COLUMNS));
    private final Policies policies = new Policies(admin);
    private final Api reader = site.newUser();

    private String folderFor(Api caller) {
        return caller.get("/tables/" + table).ok().required("storage_location").asString();
    }

    private boolean isRestricted(Api caller) {
        return folderFor(caller).contains("/filtered/");
    }

    @BeforeEach
    void letRead() {
        admin.letRead(table, reader);
    }

    @Test
    void aPolicyIsSetReplacedListedAndDeletedWithItsHistory() {
        policies.set(catalog, "pay", "mask", "null", "column_tag", "pii").ok();
        JsonNode set = policies.set(table, "eu", "row_filter", "REGION in ('EU')", "except", List.of(admin.name()))
                .ok();
        assertThat(set.required("row_filter").asString()).isEqualTo("REGION IN ('EU')");
        assertThat(set.required("to").toString()).isEqualTo("[\"account users\"]");
        assertThat(admin.send(
                                "PUT",
                                Policies.path(table) + "/eu",
                                admin.get(Policies.path(table) + "/EU")
                                        .ok()
                                        .asObject()
                                        .retain("name", "to", "except", "row_filter", "mask"))
                        .ok()
                        .required("changed")
                        .asBoolean())
                .isFalse();
        policies.set(table, "eu", "row_filter", "region = 'UK'").ok();
        assertThat(admin.get(Policies.path(table)).each("policies", "securable"))
                .containsExactly(catalog, table);
        assertThat(pages(admin, Api.OWN + "/policies?max_results=1&within=" + catalog, "policies", "name"))
                .containsExactly("pay", "eu");
        policies.delete(table, "eu").ok();
        policies.delete(table, "eu").refused(404, "no policy eu");
        assertThat(pages(admin, Policies.path(table) + "?max_results=1&include_ended=true", "policies", "name"))
                .containsExactly("pay", "eu", "eu");
        assertThat(admin.get(Api.OWN + "/audit?securable=" + table).each("events", "action"))
                .contains("SET_POLICY", "DELETE_POLICY");
    }

    @Test
    void whatCannotHoldIsRefusedAndChangesNothing() {
        admin.createIn("/tables", schema + ".v", "table_type", "VIEW", "view_definition", "select 1")
                .ok();
        long before = epoch();
        policies.set(table, "p").refused(400, "row_filter or a mask");
        policies.set(table, "p", "row_filter", "country = 'x'").refused(400, "country");
        policies.set(table, "p", "row_filter", "id = 'x'").refused(400, "'id'", "int");
        policies.set(table, "p", "row_filter", "").refused(400, "row_filter");
        policies.set(table, "p", "mask", "HASH", "columns", List.of("salary")).refused(400, "HASH", "double");
        policies.set(table, "p", "mask", "BLUR", "columns", List.of("salary")).refused(400, "BLUR");
        policies.set(table, "p", "mask", "NULL").refused(400, "columns or column_tag");
        policies.set(table, "p", "row_filter", "id > 0", "columns", List.of("id"))
                .refused(400, "without a mask");
        policies.set(table, "p", "row_filter", "id > 0", "to", List.of()).refused(400, "must not be empty");
        policies.set(table, "p", "row_filter", "id > 0", "to", List.of("nobody"))
                .refused(400, "nobody");
        policies.set(table, "p", "row_filter", "id > 0", "exept", List.of("x")).refused(400, "exept");
        policies.set(table, "p", "row_filter", "is_account_group_member('" + reader.name() + "')")
                .refused(400, "no group");
        policies.set(schema + ".v", "p", "row_filter", "id > 0").refused(400, "view");
        admin.send("PUT", Api.OWN + "/policies/volume/" + table + "/p", json("row_filter", "true"))
                .refused(400, "catalogs, schemas and tables");
        assertThat(policies.set(table, "p", "row_filter", "id > 0", "dry_run", true)
                        .ok()
                        .required("changed")
                        .asBoolean())
                .isTrue();
        assertThat(epoch()).isEqualTo(before);
        new Policies(reader).set(table, "p", "row_filter", "id > 0").refused(403, "MANAGE");
        reader.get(Policies.path(table)).refused(403, "MANAGE");
    }

    @Test
    void readersWithEqualResultsShareACopyAndOneForWhomAFilterIsTrueHasTheTable() {
        Api colleague = site.newUser();
        Api chief = site.newUser();
        List.of(colleague, chief).forEach(user -> admin.letRead(table, user));
        Group chiefs = Group.create(admin, chief.id());
        policies.set(table, "eu", "row_filter", "is_account_group_member('" + chiefs.name() + "') or region = 'EU'")
                .ok();
        assertThat(folderFor(reader))
                .contains("/filtered/")
                .isEqualTo(folderFor(colleague))
                .isEqualTo(folderFor(admin));
        assertThat(isRestricted(chief)).isFalse();
        chiefs.remove(chief.id()).expect(200);
        assertThat(folderFor(chief)).isEqualTo(folderFor(reader));
        policies.set(table, "eu", "row_filter", "region = current_user()").ok();
        assertThat(folderFor(reader)).isNotEqualTo(folderFor(colleague));
    }

    @Test
    void aCopyShowsAsAnExternalDeltaTableOnEveryRoute() {
        DeltaTable managed = DeltaTable.create(admin, schema + ".managed");
        managed.update(admin, DeltaTable.commit(1)).ok();
        policies.set(schema, "p", "row_filter", "1 = 0").ok();
        List<JsonNode> shown = new ArrayList<>(admin.get("/tables?catalog_name=" + catalog + "&schema_name=taxi")
                .ok()
                .required("tables")
                .values());
        shown.add(admin.patch("/tables/" + managed.fullName(), json("comment", "new"))
                .ok());
        assertThat(shown).hasSize(3).allSatisfy(one -> {
            assertThat(one.required("table_type").asString()).isEqualTo("EXTERNAL");
            assertThat(one.required("data_source_format").asString()).isEqualTo("DELTA");
            assertThat(one.required("storage_location").asString())
                    .contains("/filtered/" + one.required("table_id").asString());
            assertThat(one.required("properties").propertyNames()).containsOnly("keydesk.iceberg-reads");
        });
        assertThat(admin.get(managed.path()).ok().toString()).doesNotContain(managed.location(), "file-name");
        managed.update(admin, DeltaTable.commit(2)).refused(403, "The policy p");
        admin.vend(managed.id(), "READ_WRITE").refused(403, "may not write");
        admin.vendPath(managed.location(), "PATH_READ").refused(403, "filtered copy");
        admin.patch("/tables/" + table, json("columns", List.of(Api.column("id", "int"))))
                .refused(403, "The policy p");
        admin.vend(admin.stage(schema + ".next").ok().required("id").asString(), "READ_WRITE")
                .refused(403, "The policy p");
    }

    @Test
    void aNewPolicyReportsTheKeysThatAreOut() {
        String inCloud = schema + ".cloud";
        String id = id(
                admin.createTable(inCloud, "storage_location", "s3://cloud/" + admin.newZone(FakeSts.BUCKET) + "/t"));
        admin.letRead(inCloud, reader);
        admin.vend(id, "READ").ok();
        long expires = reader.vend(id, "READ").ok().required("expiration_time").asLong();
        Reply set = policies.set(catalog, "p", "row_filter", "id > 0", "except", List.of(admin.name()));
        assertThat(set.each("live_keys", "principal")).containsExactly(reader.name());
        assertThat(Instant.parse(set.ok().required("keys_valid_until").asString())
                        .toEpochMilli())
                .isEqualTo(expires);
        reader.vend(id, "READ").refused(403, "storage root in S3");
    }

    @Test
    void aColumnThatIsGoneOrChangedRefusesRestrictedReadersAndHealthSaysSo() {
        policies.set(table, "eu", "row_filter", "region = 'EU'", "to", List.of(reader.name()))
                .ok();
        policies.set(catalog, "pay", "mask", "NULL", "column_tag", "pii", "to", List.of(reader.name()))
                .ok();
        policies.tag(table, "salary", "pii").ok();
        for (List<Object> columns : List.of(
                List.<Object>of(COLUMNS.get(0), Api.column("area", "string"), COLUMNS.get(2)),
                List.<Object>of(COLUMNS.get(0), COLUMNS.get(1), Api.column("pay", "double")),
                List.<Object>of(COLUMNS.get(0), COLUMNS.get(1), Api.column("salary", "string")))) {
            admin.patch("/tables/" + table, json("columns", columns)).ok();
            reader.vend(tableId, "READ").refused(403, "none can be made");
            assertThat(reader.get(Api.OWN + "/tables/" + table + "/health").each("findings", "kind"))
                    .contains("BROKEN_POLICY");
        }
        admin.patch("/tables/" + table, json("columns", COLUMNS)).ok();
        reader.vend(tableId, "READ").refused(503, "being built");
    }

    @Test
    void aGroupThatOnlyTokensFillCannotRestrictAndOneThatRestrictsCannotBeDeleted() {
        Group claimed = Group.create(admin);
        site.signIn(reader.name(), List.of(claimed.name())).get("/catalogs").ok();
        policies.set(table, "p", "row_filter", "id > 0", "to", List.of(claimed.name()))
                .refused(400, "only their tokens");
        policies.set(table, "p", "row_filter", "not is_account_group_member('" + claimed.name() + "')")
                .refused(400, "only their tokens");
        policies.set(table, "p", "row_filter", "id > 0", "except", List.of(claimed.name()))
                .ok();
        assertThat(isRestricted(site.signIn(reader.name(), List.of(claimed.name()))))
                .isFalse();
        assertThat(isRestricted(reader)).isTrue();

        Group kept = Group.create(admin, reader.id());
        policies.set(table, "p", "row_filter", "id > 0", "to", List.of(kept.name()))
                .ok();
        admin.delete(kept.path()).refused(400, "the policy p");
        policies.delete(table, "p").ok();
        assertThat(admin.delete(kept.path()).status()).isBetween(200, 204);
    }

    @Test
    void theReportsSayWhoIsRestrictedByWhatAndThatTheyCannotWrite() {
        admin.grant("table", table, reader, "MODIFY");
        String before = Instant.now().toString();
        policies.set(schema, "eu", "row_filter", "region = 'EU'", "to", List.of(reader.name()))
                .ok();
        String access = Api.OWN + "/access/table/" + table;
        String expected =
                "\"restricted_by\":[{\"name\":\"eu\",\"securable_type\":\"schema\",\"securable\":\"" + schema + "\"}]";
        for (String report : List.of(
                access,
                access + "/explain?principal=" + reader.name(),
                Api.OWN + "/principals/" + reader.name() + "/access",
                Api.OWN + "/review?within=" + catalog)) {
            assertThat(admin.get(report).ok().toString()).as(report).containsOnlyOnce(expected);
        }
        assertThat(admin.get(access + "?action=WRITE").each("principals", "principal"))
                .containsExactly(admin.name());
        assertThat(admin.get(access + "?action=WRITE&as_of=" + before).each("principals", "principal"))
                .contains(reader.name());
        assertThat(reader.get(access + "/explain?action=WRITE")
                        .ok()
                        .required("allowed")
                        .asBoolean())
                .isFalse();
    }
}
