package io.keydesk.rig;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A catalog-managed table on the Delta API, for tests that need its history and none of its files. */
public record DeltaTable(String fullName, String id, String location) {
    public static final Map<String, Object> PROTOCOL = Api.json(
            "min-reader-version",
            3,
            "min-writer-version",
            7,
            "reader-features",
            List.of("catalogManaged"),
            "writer-features",
            List.of("catalogManaged", "inCommitTimestamp"));

    public static DeltaTable stage(Api caller, String fullName) {
        JsonNode staged = caller.post(schemaPath(fullName) + "/staging-tables", Api.json("name", name(fullName)))
                .ok();
        return new DeltaTable(
                fullName,
                staged.required("table-id").asString(),
                staged.required("location").asString());
    }

    public static DeltaTable create(Api caller, String fullName) {
        DeltaTable table = stage(caller, fullName);
        table.finish(caller).ok();
        return table;
    }

    /** @param fields in place of the usual ones, as names and values in turn */
    public Reply finish(Api caller, Object... fields) {
        Map<String, Object> body = Api.json(
                "name",
                name(fullName),
                "location",
                location,
                "table-type",
                "MANAGED",
                "columns",
                struct(field("id", "long")),
                "protocol",
                PROTOCOL,
                "last-commit-timestamp-ms",
                1,
                "properties",
                Api.json("io.unitycatalog.tableId", id, "delta.enableInCommitTimestamps", "true"));
        body.putAll(Api.json(fields));
        return caller.post(schemaPath(fullName) + "/tables", body);
    }

    public static String path(String fullName) {
        return schemaPath(fullName) + "/tables/" + name(fullName);
    }

    public String path() {
        return path(fullName);
    }

    /** Sends actions, and the requirements among them. */
    public Reply update(Api caller, Object... parts) {
        Map<Boolean, List<Object>> split = Stream.concat(
                        Stream.of(Api.json("type", "assert-table-uuid", "uuid", id)), Stream.of(parts))
                .collect(Collectors.partitioningBy(part -> ((Map<?, ?>) part).containsKey("type")));
        return caller.post(
                path(),
                Map.of("requirements", requireNonNull(split.get(true)), "updates", requireNonNull(split.get(false))));
    }

    public static Map<String, Object> commit(long version, String fileName) {
        return Api.json(
                "action",
                "add-commit",
                "commit",
                Api.json(
                        "version",
                        version,
                        "timestamp",
                        1000 + version,
                        "file-name",
                        fileName,
                        "file-size",
                        10,
                        "file-modification-timestamp",
                        1000));
    }

    public static Map<String, Object> commit(long version) {
        return commit(version, String.format(Locale.ROOT, "%020d.%s.json", version, UUID.randomUUID()));
    }

    public static Map<String, Object> published(long version) {
        return Api.json("action", "set-latest-backfilled-version", "latest-published-version", version);
    }

    public static Map<String, Object> struct(Object... fields) {
        return Api.json("type", "struct", "fields", List.of(fields));
    }

    public static Map<String, Object> field(String name, Object type) {
        return Api.json("name", name, "type", type, "nullable", true, "metadata", Map.of());
    }

    private static String schemaPath(String fullName) {
        String[] parts = fullName.split("\\.", 3);
        return "/delta/v1/catalogs/" + parts[0] + "/schemas/" + parts[1];
    }

    private static String name(String fullName) {
        return fullName.substring(fullName.lastIndexOf('.') + 1);
    }
}
