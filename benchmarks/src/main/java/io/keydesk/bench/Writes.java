package io.keydesk.bench;

import io.keydesk.rig.Api;
import io.keydesk.rig.Reply;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The write rows of the Unity Catalog and Delta APIs. Each round undoes its work, so that the catalog keeps its size. */
final class Writes {
    private final Catalog catalog;
    private final Api admin;
    private final Requests requests;

    Writes(Server server, Catalog catalog) {
        this.catalog = catalog;
        admin = server.admin();
        requests = new Requests(admin);
    }

    /** Each connection fills a new schema. */
    Trial creates(int connections) {
        List<String> schemas = catalog.spareSchemas(connections);
        return Trial.writes(schemas.stream().map(this::creator).toList(), () -> catalog.drop(schemas));
    }

    private Supplier<Call> creator(String schema) {
        AtomicInteger made = new AtomicInteger();
        return () -> catalog.createTable(schema, schema + "_" + made.incrementAndGet());
    }

    /** Each connection grants MODIFY on its share of the working set, then revokes it, and so on. */
    Trial grants(int connections) {
        List<Catalog.Table> tables = catalog.workingSet();
        List<Toggler> togglers = IntStream.range(0, connections)
                .mapToObj(i -> new Toggler(
                        tables.subList(i * tables.size() / connections, (i + 1) * tables.size() / connections)))
                .toList();
        return Trial.writes(
                List.copyOf(togglers),
                () -> togglers.stream().flatMap(Toggler::revokesDue).toList());
    }

    private final class Toggler implements Supplier<Call> {
        private final List<Call> grants;
        private final List<Call> revokes;
        private final boolean[] granted;
        private int next;

        Toggler(List<Catalog.Table> tables) {
            grants = changes(tables, true);
            revokes = changes(tables, false);
            granted = new boolean[tables.size()];
        }

        private List<Call> changes(List<Catalog.Table> tables, boolean add) {
            return tables.stream()
                    .map(table -> catalog.change("table", catalog.fullName(table), "MODIFY", add))
                    .toList();
        }

        @Override
        public Call get() {
            int table = next;
            next = (next + 1) % granted.length;
            granted[table] = !granted[table];
            return (granted[table] ? grants : revokes).get(table);
        }

        Stream<Call> revokesDue() {
            return IntStream.range(0, granted.length)
                    .filter(table -> granted[table])
                    .mapToObj(revokes::get);
        }
    }

    /** Each connection commits to a new catalog-managed table, and with each commit says that the last is published. */
    Trial deltaCommits(Load load, int connections) {
        List<String> schema = catalog.spareSchemas(1);
        Queue<Supplier<Call>> committers = new ConcurrentLinkedQueue<>();
        load.each(
                connections,
                (connection, i) -> committers.add(committer(connection, deltaPath(schema.get(0)), "d" + i)));
        return Trial.writes(List.copyOf(committers), () -> catalog.drop(schema));
    }

    /** Tries the first step of making a catalog-managed table. */
    Reply tryStaging() {
        return admin.post(deltaPath(catalog.spareSchemas(1).get(0)) + "/staging-tables", Api.json("name", "probe"));
    }

    private String deltaPath(String schema) {
        return Api.UNITY + "/delta/v1/catalogs/" + catalog.name() + "/schemas/" + schema;
    }

    private Supplier<Call> committer(Connection connection, String schemaPath, String name) {
        JsonNode staged = connection.sendAndParse(
                Call.plain(requests.post(schemaPath + "/staging-tables", Requests.json("name", name))));
        connection.send(Call.plain(requests.post(
                schemaPath + "/tables",
                Requests.json(
                        "name", name,
                        "location", staged.path("location"),
                        "table-type", "MANAGED",
                        "columns", Columns.delta(name),
                        "protocol", staged.path("required-protocol"),
                        "properties", staged.path("required-properties"),
                        "last-commit-timestamp-ms", System.currentTimeMillis()))));
        String id = staged.path("table-id").asString("");
        long created = System.currentTimeMillis();
        AtomicLong versions = new AtomicLong();
        return () -> commit(schemaPath + "/tables/" + name, id, versions.incrementAndGet(), created);
    }

    private Call commit(String path, String id, long version, long created) {
        String number = Long.toString(version);
        long time = created + version;
        String file = "0".repeat(20 - number.length()) + number + "." + id + ".json";
        String published = version == 1
                ? ""
                : ",{\"action\":\"set-latest-backfilled-version\",\"latest-published-version\":" + (version - 1) + "}";
        String body = "{\"requirements\":[{\"type\":\"assert-table-uuid\",\"uuid\":\"" + id
                + "\"}],\"updates\":[{\"action\":\"add-commit\",\"commit\":{\"version\":" + number + ",\"timestamp\":"
                + time
                + ",\"file-name\":\"" + file + "\",\"file-size\":1024,\"file-modification-timestamp\":" + time + "}}"
                + published + "]}";
        return new Call(
                requests.post(path, body),
                "version " + number,
                answer -> Call.has(answer, "\"latest-table-version\"", number) && answer.contains(file),
                json -> json.at("/metadata/table-uuid").asString("").equals(id)
                        && json.at("/commits/0/version").asLong(-1) == version);
    }
}
