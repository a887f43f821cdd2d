package io.keydesk.clients;

import static io.keydesk.rig.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Api;
import io.keydesk.rig.DeltaTable;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The calls of DuckDB's unity_catalog extension in its three generations, read as strictly as it reads them. */
class DuckDbReplayIT {
    private static final List<String> TYPES = List.of(
            "INT",
            "long",
            "varchar(5)",
            "decimal",
            "timestamp_ntz",
            "variant",
            "interval day",
            "array<timestamp_ntz>",
            "map<string, decimal(10,2)>",
            "struct<`a, b`: decimal(5,2), c: array<struct<d: variant>>>");
    private static final Installation.Workshop SHOP = Installation.Workshop.open();
    private static final Api OWNER = SHOP.user();

    @BeforeAll
    static void aSchemaOf150Tables() {
        for (int i = 0; i < 150; i++) {
            OWNER.createTable(
                            SHOP.schema() + ".t" + (100 + i),
                            "data_source_format",
                            "DELTA",
                            "storage_location",
                            SHOP.folder("t" + i),
                            "columns",
                            List.of(Api.column("c", TYPES.get(i % TYPES.size()))))
                    .ok();
        }
    }

    private record Extension(int generation, Api user) {
        Reply send(String method, String path, Object body) {
            String agent = generation == 1 ? "duckdb/v1.4.3(linux_amd64) cli" : "duckdb/v1.5.1(linux_amd64) cli";
            return user.send(
                    method,
                    path,
                    body,
                    "User-Agent",
                    agent,
                    "Content-Type",
                    generation == 3 || method.equals("POST") ? "application/json" : Api.UNTYPED);
        }

        /** It never asks for a second page. */
        List<JsonNode> attach(String catalog) {
            send("GET", "/api/2.0/settings/types/default_namespace_ws/names/default", null)
                    .expect(404);
            assertThat(send("GET", "/schemas?catalog_name=" + catalog, null).each("schemas", "name"))
                    .containsExactly("taxi");
            List<JsonNode> tables = send("GET", "/tables?schema_name=taxi&catalog_name=" + catalog, null)
                    .ok()
                    .required("tables")
                    .valueStream()
                    .toList();
            for (JsonNode table : tables) {
                strings(table, "name", "table_type", "table_id");
                assertThat(table.required("columns")).isNotEmpty().allSatisfy(column -> {
                    strings(column, "name", "type_text");
                    numbers(column, "position", "type_precision", "type_scale");
                    parse(column.required("type_text").asString());
                });
            }
            return tables;
        }

        void parse(String type) {
            Matcher nested = Pattern.compile("(array|map|struct)<(.*)>").matcher(type);
            if (!nested.matches()) {
                assertThat(type)
                        .matches(
                                "tinyint|smallint|int|bigint|long|float|double|boolean|string|char|(var)?char\\(\\d+\\)|binary|date|timestamp|void|decimal\\(\\d+,\\d+\\)");
            } else if (nested.group(1).equals("array")) {
                parse(nested.group(2));
            } else if (nested.group(1).equals("map")) {
                assertThat(split(nested.group(2))).hasSize(2).allSatisfy(this::parse);
            } else {
                assertThat(split(nested.group(2))).allSatisfy(field -> parse(field.split(":", 2)[1]));
            }
        }

        /** The first generation counts angle brackets only. */
        List<String> split(String list) {
            List<String> parts = new ArrayList<>();
            int depth = 0;
            int start = 0;
            for (int i = 0; i < list.length(); i++) {
                char c = list.charAt(i);
                depth += c == '<' || (generation > 1 && c == '(')
                        ? 1
                        : c == '>' || (generation > 1 && c == ')') ? -1 : 0;
                if (c == ',' && depth == 0) {
                    parts.add(list.substring(start, i));
                    start = i + 1;
                }
            }
            parts.add(list.substring(start));
            return parts;
        }
    }

    private static void strings(JsonNode object, String... fields) {
        assertThat(fields).allMatch(field -> object.path(field).isString(), "a string in " + object.propertyNames());
    }

    private static void numbers(JsonNode object, String... fields) {
        assertThat(fields).allMatch(field -> object.path(field).isNumber(), "a number in " + object.propertyNames());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void itLoadsTheWholeSchemaAndGetsAKey(int generation) {
        Extension duckdb = new Extension(generation, OWNER);
        List<JsonNode> tables = duckdb.attach(SHOP.catalog());
        assertThat(tables).hasSize(150);
        JsonNode key = duckdb.send(
                        "POST",
                        "/temporary-table-credentials",
                        json("table_id", tables.get(149).required("table_id"), "operation", "READ_WRITE"))
                .ok();
        strings(key.required("aws_temp_credentials"), "access_key_id", "secret_access_key", "session_token");

        Api reader = Installation.site().newUser();
        Installation.site().admin().letRead(SHOP.schema() + ".t249", reader);
        assertThat(new Extension(generation, reader).attach(SHOP.catalog()))
                .map(table -> table.required("name").asString())
                .containsExactly("t249");
    }

    @Test
    void otherClientsAndASingleGetSeeTheTrueTypes() {
        assertThat(OWNER.get("/tables?schema_name=taxi&catalog_name=" + SHOP.catalog())
                        .text())
                .contains("\"type_text\":\"timestamp_ntz\"");
        assertThat(new Extension(1, OWNER)
                        .send("GET", "/tables/" + SHOP.schema() + ".t105", null)
                        .each("columns", "type_text"))
                .containsExactly("variant");
    }

    @Test
    void theLaterGenerationsCommitToAManagedTable() {
        Installation.Workshop shop = Installation.Workshop.open();
        DeltaTable table = DeltaTable.create(shop.user(), shop.schema() + ".m");
        Extension second = new Extension(2, shop.user());
        Extension third = new Extension(3, shop.user());
        assertThat(second.attach(shop.catalog())
                        .get(0)
                        .at("/properties/delta.feature.catalogManaged")
                        .asString())
                .isEqualTo("supported");

        second.send(
                        "POST",
                        "/delta/preview/commits",
                        json(
                                "table_id",
                                table.id(),
                                "table_uri",
                                table.location() + "/",
                                "commit_info",
                                json(
                                        "version",
                                        1,
                                        "timestamp",
                                        1,
                                        "file_name",
                                        "a.json",
                                        "file_size",
                                        1,
                                        "file_modification_timestamp",
                                        1)))
                .ok();
        JsonNode loaded = third.send("GET", table.path(), null).ok();
        numbers(loaded, "latest-table-version");
        table.update(
                        shop.user(),
                        json(
                                "type",
                                "assert-etag",
                                "etag",
                                loaded.at("/metadata/etag").stringValue()),
                        DeltaTable.commit(2),
                        DeltaTable.published(1))
                .ok();

        JsonNode commits = second.send(
                        "GET",
                        "/delta/preview/commits",
                        json("table_id", table.id(), "table_uri", table.location(), "start_version", 0))
                .ok();
        assertThat(commits.required("latest_table_version").asInt()).isEqualTo(2);
        numbers(commits.at("/commits/0"), "version", "timestamp", "file_size", "file_modification_timestamp");
        strings(commits.at("/commits/0"), "file_name");
        strings(
                third.send("GET", table.path() + "/credentials?operation=READ", null)
                        .ok()
                        .at("/storage-credentials/0/config"),
                "s3.access-key-id",
                "s3.secret-access-key",
                "s3.session-token",
                "s3.endpoint",
                "s3.region",
                "s3.path-style-access");
    }
}
