package io.keydesk.bench;

import static java.util.Objects.requireNonNull;

import io.keydesk.rig.Api;
import io.keydesk.rig.FilterWorker;
import io.keydesk.rig.Policies;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A user whom a policy restricts on each table of a catalog of its own. The copies hold no rows, since no request reads any. */
final class RestrictedReads {
    private final List<Call> gets = new ArrayList<>();
    private final List<Call> vends = new ArrayList<>();

    RestrictedReads(Server server, Load load) {
        Api admin = server.admin();
        Catalog catalog = new Catalog(server, load);
        catalog.growTo(Catalog.PER_SCHEMA, count -> {});
        String schema = catalog.name() + ".restricted";
        admin.post("/schemas", Api.json("catalog_name", catalog.name(), "name", "restricted"))
                .ok();
        admin.grant("schema", schema, server.user(), "USE SCHEMA", "SELECT");
        Policies policies = new Policies(admin);
        List<String> to = List.of(server.user().name());
        policies.set(schema, "rows", "to", to, "row_filter", "t_c1 in ('EU', 'UK') and t_c0 > 0")
                .ok();
        policies.set(schema, "values", "to", to, "mask", "HASH", "column_tag", "pii")
                .ok();
        Requests user = new Requests(server.user());
        for (int number = 0; number < Catalog.PER_SCHEMA; number++) {
            String table = schema + ".t" + number;
            String id = admin.createTable(
                            table,
                            "storage_location",
                            catalog.location("restricted", "t" + number + "_"),
                            "columns",
                            JsonMapper.shared().readTree(Columns.unity("t")))
                    .ok()
                    .required("table_id")
                    .asString();
            policies.tag(table, "t_c6", "pii").ok();
            server.user().vend(id, "READ").expect(503);
            String copy = server.user()
                    .get("/tables/" + table)
                    .ok()
                    .required("storage_location")
                    .asString();
            String quoted = Call.quoted(copy);
            gets.add(new Call(
                    user.get(Api.UNITY + "/tables/" + table),
                    "the copy " + copy,
                    body -> Call.has(body, "\"storage_location\"", quoted),
                    json -> Columns.areOf("t", json.path("columns"))));
            vends.add(new Call(
                    user.post(
                            Api.UNITY + "/temporary-table-credentials",
                            Requests.json("table_id", id, "operation", "READ")),
                    "a key for " + copy,
                    body -> Call.has(body, "\"url\"", quoted) && body.contains("\"session_token\""),
                    json -> copy.contains("/filtered/")));
        }
        commitEmptyCopies(FilterWorker.register(requireNonNull(server.site())).api());
    }

    private static void commitEmptyCopies(Api worker) {
        Supplier<JsonNode> next = () -> worker.post(FilterWorker.LEASES, Api.json("checked_within_millis", 3_600_000))
                .ok()
                .path("lease");
        for (JsonNode lease = next.get(); lease.isObject(); lease = next.get()) {
            worker.post(
                            FilterWorker.LEASES + "/" + lease.required("id").asString() + "/commit",
                            Api.json("parts", List.of(), "source_version", "0"))
                    .ok();
        }
    }

    List<Call> gets() {
        return gets;
    }

    List<Call> vends() {
        return vends;
    }
}
