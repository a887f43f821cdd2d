package io.keydesk.namespace;

import static io.keydesk.rig.Api.encode;
import static io.keydesk.rig.Api.json;
import static io.keydesk.rig.Race.race;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.ServerTest;
import io.keydesk.rig.Api;
import io.keydesk.rig.Reply;
import io.keydesk.rig.Site;
import java.text.Normalizer;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class NamespaceTest extends ServerTest {
    private final String schema = admin.newSchema();
    private final String catalog = schema.replace(".taxi", "");

    @Test
    void answersHaveUnityCatalogsShape() {
        JsonNode info = admin.get("/catalogs/" + catalog).ok();
        assertThat(info.propertyNames())
                .containsExactlyInAnyOrder(
                        "name",
                        "comment",
                        "properties",
                        "owner",
                        "created_at",
                        "created_by",
                        "updated_at",
                        "updated_by",
                        "id",
                        "storage_root",
                        "storage_location");
        assertThat(info.toString()).contains("\"comment\":null", "\"properties\":{}", "\"owner\":\"" + Site.ADMIN);
        assertThat(admin.get("/tables/" + catalog + ".none.t").expect(404).text())
                .isEqualTo(
                        "{'error_code':'SCHEMA_NOT_FOUND','message':'Schema not found: %s.none','details':[{'@type':'google.rpc.ErrorInfo','reason':'SCHEMA_NOT_FOUND'}]}"
                                .replace('\'', '"'),
                        catalog);
        Reply deleted = admin.send("DELETE", "/schemas/" + schema, null, "Accept", "application/json");
        assertThat(deleted.text()).isEqualTo("200 OK");
        assertThat(deleted.headers().firstValue("Content-Type").orElseThrow()).startsWith("text/plain");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Größe",
                "売上表",
                "مبيعات",
                "😀",
                "e\u0301",
                "a;b=c",
                "100%",
                "a+b",
                "a\\b",
                "x';drop--",
                "<b>\"",
                "a?b#c&",
                "{x}*",
                "a\u2028b"
            })
    void anyNameComesBackWholeAndMatchesInAnyCase(String name) {
        admin.post("/schemas", json("catalog_name", catalog, "name", name)).ok();
        admin.createTable(catalog + "." + name + "." + name).ok();
        String other = Normalizer.normalize(name.replace("G", "g").replace("a", "A"), Normalizer.Form.NFC);
        JsonNode table = admin.get("/tables/" + encode(catalog.toUpperCase(Locale.ROOT) + "." + other + "." + other))
                .ok();
        assertThat(List.of("catalog_name", "schema_name", "name"))
                .map(field -> table.required(field).asString())
                .containsExactly(catalog, name, name);
        assertThat(admin.get("/tables?catalog_name=" + catalog + "&schema_name=" + encode(other))
                        .each("tables", "name"))
                .containsExactly(name);
        admin.createTable(catalog + "." + name + "." + other).refused(400, "TABLE_ALREADY_EXISTS");
    }

    @Test
    void theLongestNamesFitInAUrl() {
        String name = "😀".repeat(250) + catalog.substring(4, 9);
        admin.post("/catalogs", json("name", name)).ok();
        admin.post("/schemas", json("catalog_name", name, "name", name)).ok();
        String table = String.join(".", name, name, name);
        assertThat(id(admin.createTable(table))).isEqualTo(id(admin.get("/tables/" + encode(table))));
    }

    @Test
    void anUpdateChangesOnlyWhatItNames() {
        String path = "/schemas/" + schema;
        admin.patch(path, json("comment", "kept", "properties", json("a", "1"))).ok();
        assertThat(admin.patch(path, json("properties", json("b", "2"))).ok().toString())
                .contains("\"comment\":\"kept\"", "\"properties\":{\"b\":\"2\"}");
        JsonNode before = admin.get(path).ok();
        assertThat(admin.patch(path, json("properties", json(), "comment", null))
                        .ok())
                .isEqualTo(before);
    }

    @Test
    void aRenameKeepsTheIdTheChildrenAndTheGrants() {
        Api user = site.newUser();
        String id = id(admin.createTable(schema + ".t"));
        admin.letRead(schema + ".t", user);
        admin.post("/schemas", json("catalog_name", catalog, "name", "taken")).ok();

        admin.patch("/schemas/" + schema, json("new_name", "TAKEN")).refused(400, "SCHEMA_ALREADY_EXISTS");
        assertThat(admin.patch("/schemas/" + schema, json("new_name", "Taxi"))
                        .ok()
                        .required("full_name")
                        .asString())
                .isEqualTo(catalog + ".Taxi");
        admin.patch("/catalogs/" + catalog, json("new_name", catalog + "2")).ok();
        assertThat(id(user.get("/tables/" + catalog + "2.taxi.t"))).isEqualTo(id);
        user.get("/tables/" + schema + ".t").refused(404, "CATALOG_NOT_FOUND");
    }

    @Test
    void aForcedDropTakesAllBelowAndANewObjectInheritsNothing() {
        Api user = site.newUser();
        String folder = "/data/" + catalog;
        String id = id(admin.createTable(schema + ".t", "storage_location", folder));
        String staged = admin.stage(schema + ".u").ok().required("id").asString();
        admin.stage(schema + ".u").ok();
        admin.letRead(schema + ".t", user);
        admin.delete("/catalogs/" + catalog).refused(400, "FAILED_PRECONDITION");
        admin.delete("/schemas/" + schema + "?force=false").refused(400, "FAILED_PRECONDITION");

        admin.delete("/catalogs/" + catalog + "?force=true").expect(200);
        admin.vend(id, "READ").expect(404);
        admin.vend(staged, "READ").expect(404);
        assertThat(sql().queryForList(
                                "select dropped_by from securable where id = ?", String.class, UUID.fromString(id)))
                .containsExactly(Site.ADMIN);
        admin.post("/catalogs", json("name", catalog)).ok();
        admin.post("/schemas", json("catalog_name", catalog, "name", "taxi")).ok();
        admin.createTable(schema + ".t", "storage_location", folder).ok();
        user.get("/tables/" + schema + ".t").refused(403, "USE CATALOG");
    }

    @Test
    void racingCreatesHaveOneWinner() {
        assertThat(race(8, i -> admin.createTable(schema + (i % 2 == 0 ? ".t" : ".T"))))
                .containsExactly(200, 400, 400, 400, 400, 400, 400, 400);
    }

    @Test
    void aTableAndTheDropOfItsSchemaCannotBothWin() {
        assertThat(race(2, i -> i == 0 ? admin.createTable(schema + ".t") : admin.delete("/schemas/" + schema)))
                .containsOnlyOnce(200);
    }

    @Test
    void aRefusalNamesTheOutermostMissingPrivilegeAndHidesWhatExists() {
        Api user = site.newUser();
        String id = id(admin.createTable(schema + ".real"));
        String spelled = catalog.toUpperCase(Locale.ROOT);
        String refusal = user.get("/tables/" + spelled + ".taxi.real")
                .refused(403, "USE CATALOG on catalog " + spelled)
                .text();
        assertThat(user.get("/tables/" + spelled + ".none.none").text()).isEqualTo(refusal);
        assertThat(user.vend(id, "READ").refused(403, "USE CATALOG", id).text()).doesNotContain(catalog);
        for (String path : List.of(
                "/tables?catalog_name=" + catalog + "&schema_name=%s", "/permissions/schema/" + catalog + ".%s")) {
            assertThat(user.get(path.formatted("none")).ok())
                    .isEqualTo(user.get(path.formatted("taxi")).ok());
        }

        admin.grant("catalog", catalog, user, "USE CATALOG");
        user.get("/tables/" + schema + ".none").refused(403, "USE SCHEMA on schema " + schema);
        user.get("/tables?catalog_name=" + catalog + "&schema_name=none").refused(404, "SCHEMA_NOT_FOUND");
        admin.grant("schema", schema, user, "USE SCHEMA");
        user.get("/tables/" + schema + ".none").refused(404, "TABLE_NOT_FOUND");
        user.get("/tables/" + schema + ".real").refused(403, "SELECT on table " + schema + ".real");
    }

    @Test
    void listsFilterFirstAndPageAfterwards() {
        Api user = site.newUser();
        List<String> names = IntStream.range(0, 230)
                .mapToObj(i -> (i % 2 == 0 ? "t%03d" : "T%03d").formatted(i))
                .toList();
        names.forEach(
                name -> admin.createTable(schema + "." + name, "comment", name).ok());
        List<String> mine = List.of("t000", "t120", "T121", "t200");
        mine.forEach(name -> admin.letRead(schema + "." + name, user));
        String list = "/tables?catalog_name=" + catalog + "&schema_name=taxi&max_results=";

        assertThat(admin.get(list + 0).each("tables", "comment")).isEqualTo(names);
        Reply first = user.get(list + 2);
        assertThat(first.each("tables", "name")).isEqualTo(mine.subList(0, 2));
        String token = first.ok().required("next_page_token").asString();
        assertThat(new String(Base64.getUrlDecoder().decode(token), UTF_8)).doesNotContain("t120");
        admin.delete("/tables/" + schema + ".t120").expect(200);
        Reply last = user.get(list + "2&page_token=" + token);
        assertThat(last.each("tables", "name")).isEqualTo(mine.subList(2, 4));
        assertThat(last.ok().required("next_page_token").isNull()).isTrue();
        user.get("/catalogs?page_token=" + token).refused(400, "page_token");
    }
}
