package io.keydesk.cli.moving;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.keydesk.cli.http.Http;
import io.keydesk.cli.http.Json;
import io.keydesk.cli.http.Problem;
import io.keydesk.cli.http.Server;
import io.keydesk.cli.shell.Securable;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The Keydesk that an import fills. It only ever adds: what is there under a name stays as it is. */
final class Target implements AutoCloseable {
    /** The reason of the grants that an import gives itself. */
    static final String BORROWED = "borrowed for an import";

    private static final List<String> TO_CREATE =
            List.of("USE CATALOG", "USE SCHEMA", "CREATE SCHEMA", "CREATE TABLE", "CREATE VOLUME", "CREATE FUNCTION");

    private final Server server;
    private final String me;
    private final Set<String> borrowed = new HashSet<>();

    Target(Server server) {
        this.server = server;
        this.me = server.me();
    }

    Server server() {
        return server;
    }

    String me() {
        return me;
    }

    static String route(Securable object) {
        return "/" + object.type() + "s";
    }

    static String path(Securable object) {
        return route(object) + "/" + Http.encode(object.name());
    }

    Optional<JsonNode> find(Securable object) {
        return server.unity().find(path(object));
    }

    /**
     * An earlier run may have given the catalog to its owner, and being an admin creates nothing in another's catalog.
     * So the import grants itself what it takes, until it ends.
     */
    JsonNode create(Securable object, Supplier<JsonNode> request) {
        try {
            return request.get();
        } catch (Problem e) {
            String catalog =
                    object.above().stream().findFirst().map(Securable::name).orElse(null);
            if (e.status() != 403
                    || catalog == null
                    || borrowed.contains(catalog)
                    || !String.valueOf(e.getMessage())
                            .matches("(?s).* needs (" + String.join("|", TO_CREATE) + ") on .*")) {
                throw e;
            }
            borrow(catalog, e);
            return request.get();
        }
    }

    private void borrow(String catalog, Problem refusal) {
        List<String> lacking = new ArrayList<>(TO_CREATE);
        own(catalog).forEach(held -> lacking.remove(Json.text(held, "privilege")));
        borrowed.add(catalog);
        try {
            change(new Securable("catalog", catalog)
                    .change(
                            me,
                            "add",
                            lacking,
                            "reason",
                            BORROWED,
                            "expires_at",
                            Instant.now().plus(Duration.ofHours(12))));
        } catch (Problem e) {
            throw e.isRefusal() ? refusal : e;
        }
    }

    private Stream<JsonNode> own(String catalog) {
        return server.own().all(Http.query("/grants", "securable", catalog, "principal", me), "grants");
    }

    /** Every table would count as imported, and then be removed. */
    void refuseItself(Http source) {
        int api = source.base().indexOf("/api/2.1/unity-catalog");
        if (api >= 0
                && new Server(new Http(source.base().substring(0, api), source.signer()))
                        .unity()
                        .find("/metastore_summary")
                        .filter(summary -> summary.path("metastore_id")
                                .equals(server.unity().get("/metastore_summary").path("metastore_id")))
                        .isPresent()) {
            throw new Problem("The source is this very server.");
        }
    }

    void change(JsonNode change) {
        try {
            server.own().post("/grant-changes", Json.object("changes", List.of(change)));
        } catch (Problem e) {
            throw new Problem(e.status(), String.valueOf(e.getMessage()).replace("changes[0]: ", ""));
        }
    }

    Decision container(Securable object, JsonNode fields) {
        List<String> parts =
                Securable.parts(object.name(), object.type().equals("catalog") ? "catalog" : "catalog.schema");
        ObjectNode body = Json.object(
                        "name", parts.get(parts.size() - 1), "catalog_name", parts.size() == 1 ? null : parts.get(0))
                .setAll(fields.asObject());
        return find(object).isPresent()
                ? Decision.present()
                : Decision.bring(() -> create(object, () -> server.unity().post(route(object), body)));
    }

    /** It counts as imported already if the one that is here has the same value in this field. */
    Decision unlessHere(Securable object, String field, String value, Decision otherwise) {
        UnaryOperator<String> plain = field.equals("storage_location") ? Target::plain : UnaryOperator.identity();
        return find(object)
                .map(here -> plain.apply(Json.text(here, field)).equals(plain.apply(value))
                        ? Decision.present()
                        : taken(object))
                .orElse(otherwise);
    }

    private static Decision taken(Securable object) {
        return Decision.skip("Another " + object.type() + " has that name here.");
    }

    /** One spelling of a folder's URL or path. */
    static String plain(String location) {
        String decoded = location.startsWith("/")
                ? location
                : URLDecoder.decode(location.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
        return decoded.replaceFirst("^s3[an]:", "s3:")
                .replaceFirst("^file:(//localhost)?", "")
                .replaceAll("/+", "/")
                .replaceFirst("/$", "");
    }

    /** It is here already if the source's current file is the current one here, or one that came before it. */
    Decision iceberg(Securable object, boolean view, String file) {
        List<String> parts = Securable.parts(object.name(), "catalog.schema.table");
        Http namespace = server.iceberg(parts.get(0)).under("/namespaces/" + Http.encode(parts.get(1)));
        if (find(object).isEmpty()) {
            return Decision.bring(() -> create(
                    object,
                    () -> namespace.post(
                            view ? "/register-view" : "/register",
                            Json.object("name", parts.get(2), "metadata-location", file))));
        }
        JsonNode here = namespace
                .find((view ? "/views/" : "/tables/") + Http.encode(parts.get(2)))
                .orElse(Json.object());
        if (Json.text(here, "metadata-location").equals(file)
                || here.at("/metadata/metadata-log")
                        .valueStream()
                        .anyMatch(earlier -> Json.text(earlier, "metadata-file").equals(file))) {
            return Decision.present();
        }
        return here.has("metadata")
                        && plain(file)
                                .startsWith(plain(here.at("/metadata/location").asString("")) + "/")
                ? Decision.skip("It is here, but the source's current file " + file
                        + " is not in its history here: it may have forked, which keydesk health shows.")
                : taken(object);
    }

    @Override
    public void close() {
        borrowed.forEach(catalog -> {
            // The import may have brought a lasting grant of the same privilege since.
            List<String> still = own(catalog)
                    .filter(held -> Json.text(held, "reason").equals(BORROWED))
                    .map(held -> Json.text(held, "privilege"))
                    .toList();
            if (!still.isEmpty()) {
                change(new Securable("catalog", catalog).change(me, "remove", still, "reason", "the import has ended"));
            }
        });
    }
}
