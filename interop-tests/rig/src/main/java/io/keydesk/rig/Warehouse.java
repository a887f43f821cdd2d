package io.keydesk.rig;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One namespace on the Iceberg REST API, as one caller sees it. */
public record Warehouse(Api caller, String catalog, String namespace) {
    public static final Map<String, Object> SCHEMA = Api.json(
            "type",
            "struct",
            "schema-id",
            0,
            "fields",
            List.of(Api.json("id", 1, "name", "id", "type", "long", "required", false)));

    /** @param schema catalog.schema */
    public static Warehouse of(Api caller, String schema) {
        return new Warehouse(
                caller, schema.substring(0, schema.indexOf('.')), schema.substring(schema.indexOf('.') + 1));
    }

    public Warehouse as(Api other) {
        return new Warehouse(other, catalog, namespace);
    }

    public String prefix() {
        return "/iceberg/v1/catalogs/" + catalog;
    }

    public String path(String rest) {
        return prefix() + "/namespaces/" + namespace + rest;
    }

    /** Asks for a key, as clients do. */
    public Reply send(String method, String rest, @Nullable Object body) {
        return caller.send(method, path(rest), body, "X-Iceberg-Access-Delegation", "vended-credentials");
    }

    public Reply create(String table, Object... fields) {
        Map<String, Object> body = Api.json("name", table, "schema", SCHEMA);
        body.putAll(Api.json(fields));
        return send("POST", "/tables", body);
    }

    public Reply createView(String view) {
        return send(
                "POST",
                "/views",
                Api.json(
                        "name",
                        view,
                        "schema",
                        SCHEMA,
                        "properties",
                        Map.of(),
                        "view-version",
                        Api.json(
                                "version-id",
                                1,
                                "timestamp-ms",
                                1,
                                "schema-id",
                                0,
                                "summary",
                                Map.of(),
                                "default-namespace",
                                List.of(namespace),
                                "representations",
                                List.of(Api.json("type", "sql", "dialect", "spark", "sql", "select 1L as id")))));
    }

    public Reply load(String table) {
        return send("GET", "/tables/" + table, null);
    }

    /** The current metadata file. */
    public String pointer(String table) {
        return caller.get(path("/tables/" + table))
                .ok()
                .required("metadata-location")
                .asString();
    }

    public Reply register(String table, String file) {
        return send("POST", "/register", Api.json("name", table, "metadata-location", file));
    }

    /** A table's change: updates, and the requirements among them. */
    public Map<String, Object> change(String table, Object... parts) {
        Predicate<Object> update = part -> ((Map<?, ?>) part).containsKey("action");
        return Api.json(
                "identifier",
                identifier(table),
                "requirements",
                Stream.of(parts).filter(update.negate()).toList(),
                "updates",
                Stream.of(parts).filter(update).toList());
    }

    public Reply commit(String table, Object... parts) {
        return send("POST", "/tables/" + table, change(table, parts));
    }

    public Reply transaction(Object... changes) {
        return caller.post(prefix() + "/transactions/commit", Api.json("table-changes", List.of(changes)));
    }

    public Reply rename(String table, Warehouse to, String name) {
        return caller.post(
                prefix() + "/tables/rename", Api.json("source", identifier(table), "destination", to.identifier(name)));
    }

    public Map<String, Object> identifier(String table) {
        return Api.json("namespace", List.of(namespace), "name", table);
    }

    public static Map<String, Object> set(Object... properties) {
        return Api.json("action", "set-properties", "updates", Api.json(properties));
    }

    public static Map<String, Object> moveTo(String location) {
        return Api.json("action", "set-location", "location", location);
    }
}
