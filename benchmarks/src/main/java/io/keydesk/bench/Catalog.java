package io.keydesk.bench;

import static java.util.Objects.requireNonNullElse;

import io.keydesk.rig.Api;
import io.keydesk.rig.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** A catalog of external tables that the admin owns, each with a SELECT grant to the user. */
final class Catalog implements AutoCloseable {
    static final int PER_SCHEMA = 100;
    static final int WORKING_SCHEMAS = 10;

    record Table(String schema, String name, String id) {}

    private final String name = Site.unique("bench");
    private final Server server;
    private final Requests admin;
    private final Load load;
    private final List<Table> tables = new ArrayList<>();
    private final List<String> schemas = new ArrayList<>();
    private int spares;

    Catalog(Server server, Load load) {
        this.server = server;
        this.load = load;
        admin = new Requests(server.admin());
        // A root must lie in an external location. Without one, managed tables go to the server's default.
        if (server.storage() == null || !tryWithRoot()) {
            load.sendAll(List.of(Call.plain(admin.post(Api.UNITY + "/catalogs", Requests.json("name", name)))));
        }
    }

    private boolean tryWithRoot() {
        return server.admin()
                        .post("/catalogs", Api.json("name", name, "storage_root", folder() + "/managed"))
                        .status()
                == 200;
    }

    String name() {
        return name;
    }

    List<Table> tables() {
        return tables;
    }

    Table anyTable() {
        return tables.get(ThreadLocalRandom.current().nextInt(tables.size()));
    }

    /** The tables of ten schemas that are spread evenly through the catalog. */
    List<List<Table>> workingSchemas() {
        int count = Math.min(WORKING_SCHEMAS, schemas.size());
        return IntStream.range(0, count)
                .map(i -> (2 * i + 1) * schemas.size() / (2 * count) * PER_SCHEMA)
                .mapToObj(first -> List.copyOf(tables.subList(first, first + PER_SCHEMA)))
                .toList();
    }

    List<Table> workingSet() {
        return workingSchemas().stream().flatMap(List::stream).toList();
    }

    String fullName(Table table) {
        return name + "." + table.schema() + "." + table.name();
    }

    String location(String schema, String table) {
        return folder() + "/" + schema + "/" + table;
    }

    private String folder() {
        return requireNonNullElse(server.storage(), "file:///keydesk-bench") + "/" + name;
    }

    /** Makes the schemas through the API, and the tables as copies of the first. */
    void cloneTo(int size, Workload.Cloning cloning, IntConsumer progress) {
        addSchemas(size);
        int before = tables.size();
        cloning.whileStopped(cloner -> cloner.copy(name, tables.get(0), before, size, progress));
        for (int number = before; number < size; number++) {
            String table = numbered("t", number);
            tables.add(new Table(schemas.get(number / PER_SCHEMA), table, TableCloner.idOf(name, table)));
        }
    }

    private void addSchemas(int size) {
        if (schemas.isEmpty()) {
            if (server.user().get("/catalogs/" + name).status() == 200) {
                throw new RunFailed(
                        "The user can read a catalog without a grant, so authorization would not be measured.");
            }
            load.sendAll(List.of(grant("catalog", name, "USE CATALOG")));
        }
        List<String> more = IntStream.range(schemas.size(), size / PER_SCHEMA)
                .mapToObj(i -> numbered("s", i))
                .toList();
        load.each(more.size(), (connection, i) -> {
            connection.send(createSchema(more.get(i)));
            connection.send(grant("schema", name + "." + more.get(i), "USE SCHEMA"));
        });
        schemas.addAll(more);
    }

    void growTo(int size, IntConsumer progress) {
        addSchemas(size);
        int before = tables.size();
        Table[] made = new Table[size - before];
        AtomicInteger count = new AtomicInteger(before);
        load.each(made.length, (connection, i) -> {
            String schema = schemas.get((before + i) / PER_SCHEMA);
            String table = numbered("t", before + i);
            made[i] = new Table(
                    schema,
                    table,
                    connection
                            .sendAndParse(createTable(schema, table))
                            .path("table_id")
                            .asString());
            connection.send(grant("table", fullName(made[i]), "SELECT"));
            progress.accept(count.incrementAndGet());
        });
        tables.addAll(List.of(made));
    }

    /** Names of one width, so that the order of a list is that of the numbers. */
    private static String numbered(String stem, int number) {
        return stem + String.valueOf(10_000_000 + number).substring(1);
    }

    /** New, empty schemas, for the caller to drop. */
    List<String> spareSchemas(int count) {
        List<String> made = IntStream.range(spares, spares + count)
                .mapToObj(i -> numbered("w", i))
                .toList();
        spares += count;
        load.sendAll(made.stream().map(this::createSchema).toList());
        return made;
    }

    List<Call> drop(List<String> some) {
        return some.stream()
                .map(schema -> Call.plain(admin.delete(Api.UNITY + "/schemas/" + name + "." + schema + "?force=true")))
                .toList();
    }

    Call createTable(String schema, String table) {
        String location = location(schema, table);
        String body = "{\"catalog_name\":\"" + name + "\",\"schema_name\":\"" + schema + "\",\"name\":\"" + table
                + "\",\"table_type\":\"EXTERNAL\",\"data_source_format\":\"DELTA\",\"storage_location\":\"" + location
                + "\",\"columns\":" + Columns.unity(table) + "}";
        return new Call(
                admin.post(Api.UNITY + "/tables", body),
                "a new table at " + location,
                answer -> Call.has(answer, "\"storage_location\"", Call.quoted(location)),
                json -> !json.path("table_id").asString("").isEmpty() && Columns.areOf(table, json.path("columns")));
    }

    Call grant(String type, String object, String privilege) {
        return change(type, object, privilege, true);
    }

    Call change(String type, String object, String privilege, boolean add) {
        String user = server.user().name();
        String body = Requests.json(
                "changes", List.of(Api.json("principal", user, add ? "add" : "remove", List.of(privilege))));
        String spelled = Call.quoted(privilege);
        return new Call(
                admin.patch(Api.UNITY + "/permissions/" + type + "/" + object, body),
                "privileges " + (add ? "with " : "without ") + privilege,
                answer -> answer.contains("\"privileges\"") && answer.contains(spelled) == add,
                json -> json.path("privilege_assignments")
                        .valueStream()
                        .anyMatch(held -> held.path("principal").asString("").equalsIgnoreCase(user)
                                && held.path("privileges")
                                                .valueStream()
                                                .anyMatch(it -> it.asString("").equals(privilege))
                                        == add));
    }

    private Call createSchema(String schema) {
        return Call.plain(admin.post(Api.UNITY + "/schemas", Requests.json("catalog_name", name, "name", schema)));
    }

    /** Schema by schema, so that no request has to drop the whole of a large catalog. */
    @Override
    public void close() {
        load.each(1, (connection, only) -> {
            drop(schemas).forEach(connection::send);
            connection.send(Call.plain(admin.delete(Api.UNITY + "/catalogs/" + name + "?force=true")));
        });
    }
}
