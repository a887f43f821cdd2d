package io.keydesk.engines;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.keydesk.rig.Api;
import io.keydesk.rig.FilterWorker;
import io.keydesk.rig.Reply;
import io.keydesk.rig.Site;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Stands between a worker and the server. It keeps the server's answers, and can leave a worker waiting in the middle of a build. */
final class LeaseRelay implements AutoCloseable {
    private final Api server;
    private final int maxParts;
    private final AtomicInteger parts = new AtomicInteger();
    private final List<JsonNode> answers = new CopyOnWriteArrayList<>();
    private final HttpServer http = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

    /** @param maxParts a request that hands in a further part is neither passed on nor answered */
    LeaseRelay(Site site, int maxParts) throws IOException {
        this.server = site.anonymous();
        this.maxParts = maxParts;
        http.createContext("/", this::relay);
        http.start();
    }

    private void relay(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        if (path.endsWith("/parts") && parts.incrementAndGet() > maxParts) {
            return;
        }
        String[] headers = Stream.of("Authorization", "Content-Type")
                .filter(exchange.getRequestHeaders()::containsKey)
                .flatMap(name -> Stream.of(name, exchange.getRequestHeaders().getFirst(name)))
                .toArray(String[]::new);
        Reply reply = server.send("POST", server.url() + path, body, headers);
        answers.add(reply.json());
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(reply.status(), 0);
            exchange.getResponseBody().write(reply.text().getBytes(UTF_8));
        }
    }

    /** Returns the same service, for a worker that goes through this relay. */
    FilterWorker carry(FilterWorker service) {
        Api relayed = new Api(
                "http://127.0.0.1:" + http.getAddress().getPort(),
                null,
                service.api().name());
        return new FilterWorker(relayed, service.clientId(), service.clientSecret());
    }

    boolean holdsAPart() {
        return parts.get() > maxParts;
    }

    /** Returns each value that this field has had, at any depth of any answer. */
    List<String> seen(String field) {
        return answers.stream()
                .flatMap(answer -> answer.findValues(field).stream())
                .filter(JsonNode::isString)
                .map(JsonNode::stringValue)
                .distinct()
                .toList();
    }

    @Override
    public void close() {
        http.stop(0);
    }
}
