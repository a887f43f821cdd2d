package io.keydesk.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.keydesk.rig.Api;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Enough of the Unity Catalog API for the get, vend, list and grant rows. It can spoil one answer. */
final class MockCatalog implements AutoCloseable {
    private final HttpServer http = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    private final Map<String, ObjectNode> tables = new TreeMap<>();
    private final Map<String, Set<String>> privileges = new HashMap<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final AtomicInteger idleChanges = new AtomicInteger();
    private volatile BiFunction<String, Answer, Answer> filter = (request, answer) -> answer;

    record Answer(int status, String body) {}

    MockCatalog() throws IOException {
        http.createContext("/", this::handle);
        http.start();
    }

    String url() {
        return "http://127.0.0.1:" + http.getAddress().getPort();
    }

    List<String> requests() {
        return requests;
    }

    /** Grants of what was held already, and revokes of what was not. */
    int idleChanges() {
        return idleChanges.get();
    }

    /** Spoils the nth answer to the requests that begin like this. */
    void spoil(String start, int nth, UnaryOperator<Answer> how) {
        AtomicInteger seen = new AtomicInteger();
        filter = (request, answer) ->
                request.startsWith(start) && seen.incrementAndGet() == nth ? how.apply(answer) : answer;
    }

    private void handle(HttpExchange exchange) throws IOException {
        String request = exchange.getRequestMethod() + " "
                + exchange.getRequestURI().toString().replace(Api.UNITY, "");
        requests.add(request);
        Answer answer =
                filter.apply(request, answer(request, JsonMapper.shared().readTree(exchange.getRequestBody())));
        byte[] body = answer.body().getBytes(UTF_8);
        // Closing spares each answer the wait for a delayed acknowledgement.
        exchange.getResponseHeaders().add("Connection", "close");
        exchange.sendResponseHeaders(answer.status(), body.length);
        try (exchange) {
            exchange.getResponseBody().write(body);
        }
    }

    private Answer answer(String request, JsonNode body) {
        if (request.matches("POST /(catalogs|schemas)|GET /catalogs\\?.*|DELETE .*")) {
            return ok();
        }
        if (request.equals("POST /tables")) {
            ObjectNode table = ((ObjectNode) body)
                    .put("table_id", "id-" + body.path("name").asString());
            tables.put(body.path("name").asString(), table);
            return new Answer(200, table.toString());
        }
        if (request.startsWith("GET /tables/")) {
            return new Answer(
                    200,
                    tables.get(request.substring(request.lastIndexOf('.') + 1)).toString());
        }
        if (request.startsWith("GET /tables?")) {
            return ok(
                    "tables",
                    tables.values().stream()
                            .filter(it ->
                                    request.contains(it.path("schema_name").asString()))
                            .toList());
        }
        if (request.equals("POST /temporary-table-credentials")) {
            return ok(
                    "aws_temp_credentials",
                    Api.json("access_key_id", "a", "secret_access_key", "s", "session_token", "t"),
                    "expiration_time",
                    Long.MAX_VALUE,
                    "url",
                    tables.get(body.path("table_id").asString().substring("id-".length()))
                            .path("storage_location"));
        }
        if (request.startsWith("PATCH /permissions/")) {
            JsonNode change = body.at("/changes/0");
            Set<String> held = privileges.computeIfAbsent(request, first -> new TreeSet<>());
            if (!(change.has("add")
                    ? held.add(change.at("/add/0").asString())
                    : held.remove(change.at("/remove/0").asString()))) {
                idleChanges.incrementAndGet();
            }
            return ok(
                    "privilege_assignments",
                    List.of(Api.json("principal", change.path("principal"), "privileges", held)));
        }
        return new Answer(404, "{}");
    }

    private static Answer ok(Object... namesAndValues) {
        return new Answer(200, Requests.json(namesAndValues));
    }

    @Override
    public void close() {
        http.stop(0);
    }
}
