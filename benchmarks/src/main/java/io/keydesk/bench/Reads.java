package io.keydesk.bench;

import io.keydesk.rig.Api;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The calls of the read rows of the Unity Catalog API. */
final class Reads {
    static final String LIVENESS = "/actuator/health/liveness";

    /** Without its opening quote, since a search is quickest when its first character is rare. */
    private static final String TABLE_ID = "table_id\"";

    private final Catalog catalog;
    private final Requests user;
    private final Requests anonymous;

    Reads(Server server, Catalog catalog) {
        this.catalog = catalog;
        user = new Requests(server.user());
        anonymous = new Requests(server.anonymous());
    }

    Call liveness() {
        return new Call(
                anonymous.get(LIVENESS),
                "the status UP",
                body -> Call.has(body, "\"status\"", "\"UP\""),
                json -> json.path("status").asString("").equals("UP"));
    }

    Call get(Catalog.Table table) {
        String id = Call.quoted(table.id());
        return new Call(
                user.get(Api.UNITY + "/tables/" + catalog.fullName(table)),
                "the table " + table.id(),
                body -> Call.has(body, TABLE_ID, id),
                json -> describes(json, table));
    }

    Call vend(Catalog.Table table) {
        String location = catalog.location(table.schema(), table.name());
        String url = Call.quoted(location);
        return new Call(
                user.post(
                        Api.UNITY + "/temporary-table-credentials",
                        Requests.json("table_id", table.id(), "operation", "READ")),
                "a key for " + location,
                body -> Call.has(body, "\"url\"", url) && body.contains("\"session_token\""),
                json -> json.path("expiration_time").asLong(0) > System.currentTimeMillis()
                        && Stream.of("access_key_id", "secret_access_key", "session_token")
                                .noneMatch(part -> json.path("aws_temp_credentials")
                                        .path(part)
                                        .asString("")
                                        .isEmpty()));
    }

    /** Asks for the signature of a read of a data file, with the headers that Iceberg's Java client shows. */
    Call sign(Catalog.Table table, String store) {
        String uri = catalog.location(table.schema(), table.name()).replace("s3:/", store) + "/data/00000-0-"
                + table.id() + ".parquet";
        Map<String, List<String>> headers = Map.of(
                "Range",
                List.of("bytes=4-"),
                "amz-sdk-invocation-id",
                List.of(table.id()),
                "amz-sdk-request",
                List.of("attempt=1; max=4"),
                "User-Agent",
                List.of("aws-sdk-java"));
        String quoted = Call.quoted(uri);
        return new Call(
                user.post(
                        Api.UNITY + "/iceberg/v1/catalogs/" + catalog.name() + "/namespaces/" + table.schema()
                                + "/tables/" + table.name() + "/sign?table-id=" + table.id(),
                        Requests.json("method", "GET", "region", "us-east-1", "uri", uri, "headers", headers)),
                "a signature for " + uri,
                body -> Call.has(body, "\"uri\"", quoted) && body.contains("Signature="),
                json -> json.at("/headers/Authorization/0").asString("").startsWith("AWS4-HMAC-SHA256 "));
    }

    Call list(List<Catalog.Table> schema) {
        List<String> ids = schema.stream().map(table -> Call.quoted(table.id())).toList();
        return new Call(
                user.get(Api.UNITY + "/tables?catalog_name=" + catalog.name() + "&schema_name="
                        + schema.get(0).schema() + "&max_results=" + schema.size()),
                "exactly the schema's " + schema.size() + " tables, in order",
                body -> lists(body, ids),
                json -> json.path("tables").size() == schema.size()
                        && IntStream.range(0, schema.size())
                                .allMatch(i -> describes(json.path("tables").path(i), schema.get(i))));
    }

    /** For a table by its name, for one by a column, for a schema's worth of tables, and for a word that all of them have. */
    Stream<Call> searches(List<Catalog.Table> schema) {
        Catalog.Table first = schema.get(0);
        Catalog.Table last = schema.get(schema.size() - 1);
        return Stream.of(
                search(first.name(), first),
                search(last.name() + "_c7", last),
                search(first.name().replaceFirst("..$", ""), first),
                search("t0", catalog.tables().get(0)));
    }

    Call searchByName(Catalog.Table table) {
        return search(table.name(), table);
    }

    private Call search(String word, Catalog.Table wanted) {
        String name = Call.quoted(catalog.fullName(wanted));
        return new Call(
                user.get(Api.OWN + "/search?max_results=20&q=" + word),
                "the table " + name,
                body -> body.contains(name),
                json -> json.path("results").findValuesAsString("securable").contains(catalog.fullName(wanted)));
    }

    private static boolean lists(String body, List<String> ids) {
        int at = 0;
        for (String id : ids) {
            int found = body.indexOf(TABLE_ID, at);
            at = found + TABLE_ID.length();
            if (found < 0 || !Call.valueAt(body, at, id)) {
                return false;
            }
        }
        return body.indexOf(TABLE_ID, at) < 0;
    }

    private boolean describes(JsonNode json, Catalog.Table table) {
        return json.path("table_id").asString("").equals(table.id())
                && json.path("name").asString("").equals(table.name())
                && json.path("storage_location").asString("").equals(catalog.location(table.schema(), table.name()))
                && Columns.areOf(table.name(), json.path("columns"));
    }
}
