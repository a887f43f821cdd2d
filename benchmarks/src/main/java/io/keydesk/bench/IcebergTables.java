package io.keydesk.bench;

import io.keydesk.rig.Api;
import io.keydesk.rig.Site;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** The two Iceberg rows, which send the same requests to a catalog server and to the fixture. */
final class IcebergTables {
    static final int TABLES = 100;
    static final String NAMESPACE = "loads";

    private final Requests writer;
    private final Requests reader;
    private final String namespaces;
    private final int connections;
    private final Load load;
    private final Queue<Call> loads = new ConcurrentLinkedQueue<>();

    /** @param prefix the path that comes before {@code /namespaces} */
    IcebergTables(Api writer, Api reader, String prefix, int connections) {
        this.writer = new Requests(writer);
        this.reader = new Requests(reader);
        this.connections = connections;
        namespaces = prefix + "/namespaces";
        load = new Load(writer.url(), connections);
    }

    /** Makes the tables that are loaded, and returns their names. */
    List<String> fill() {
        String tables = newNamespace(NAMESPACE);
        List<String> names = IntStream.range(0, TABLES).mapToObj(i -> "i" + i).toList();
        load.each(TABLES, (connection, i) -> {
            String name = names.get(i);
            String uuid = create(connection, tables, name);
            String quoted = Call.quoted(uuid);
            loads.add(new Call(
                    reader.get(tables + "/" + name),
                    "the table " + uuid,
                    body -> Call.has(body, "\"table-uuid\"", quoted),
                    json -> describes(json, name, uuid)));
        });
        return names;
    }

    boolean isFilled() {
        return !loads.isEmpty();
    }

    Trial loads() {
        return Trial.reads(List.copyOf(loads), connections);
    }

    /** Each connection sets a property of its own table. The tables are new, since their metadata grows with each commit. */
    Trial commits() {
        String tables = newNamespace(Site.unique("commits"));
        Queue<Supplier<Call>> committers = new ConcurrentLinkedQueue<>();
        load.each(connections, (connection, i) -> {
            String name = "c" + i;
            String uuid = create(connection, tables, name);
            AtomicLong commits = new AtomicLong();
            committers.add(() -> commit(tables, name, uuid, Long.toString(commits.incrementAndGet())));
        });
        return Trial.writes(List.copyOf(committers), List::of);
    }

    private Call commit(String tables, String name, String uuid, String number) {
        String value = Call.quoted(number);
        String body = "{\"requirements\":[{\"type\":\"assert-table-uuid\",\"uuid\":\"" + uuid
                + "\"}],\"updates\":[{\"action\":\"set-properties\",\"updates\":{\"bench.commit\":" + value + "}}]}";
        return new Call(
                writer.post(tables + "/" + name, body),
                "commit " + number + " of " + uuid,
                answer -> Call.has(answer, "\"bench.commit\"", value) && answer.contains(uuid),
                json -> describes(json, name, uuid));
    }

    /** Returns the path of its tables. */
    private String newNamespace(String name) {
        load.sendAll(List.of(Call.plain(writer.post(namespaces, Requests.json("namespace", List.of(name))))));
        return namespaces + "/" + name + "/tables";
    }

    private String create(Connection connection, String tables, String name) {
        Call call = new Call(
                writer.post(tables, Requests.json("name", name, "schema", Columns.iceberg(name))),
                "a new table",
                body -> true,
                json -> json.at("/metadata/table-uuid").isString());
        return connection.sendAndParse(call).at("/metadata/table-uuid").asString();
    }

    private static boolean describes(JsonNode json, String name, String uuid) {
        return json.path("metadata-location").isString()
                && json.at("/metadata/table-uuid").asString("").equals(uuid)
                && Columns.areOf(name, json.at("/metadata/schemas/0/fields"));
    }
}
