package io.keydesk.rig;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A service that may build filtered copies. It can run the real worker, or call the routes of leases as a worker would. */
public record FilterWorker(Api api, String clientId, String clientSecret) {
    public static final String LEASES = Api.OWN + "/filter-leases";

    public static FilterWorker register(Site site) {
        String name = Site.unique("filter-worker");
        JsonNode made = site.admin()
                .post(Api.OWN + "/service-principals", Api.json("name", name))
                .ok();
        String id = made.required("client_id").asString();
        String secret = made.required("client_secret").asString();
        String token = site.anonymous()
                .form(Api.TOKENS, "grant_type=client_credentials&client_id=" + id + "&client_secret=" + secret)
                .ok()
                .required("access_token")
                .asString();
        Api api = new Api(site.url(), token, name);
        site.admin().grant("metastore", "metastore", api, "BUILD FILTERED COPIES");
        return new FilterWorker(api, id, secret);
    }

    /** Starts bin/filter-worker, from the project's root. */
    public Child start(String javaOptions, String... arguments) {
        return Run.start(
                Map.of(
                        "KEYDESK_URL",
                        api.url(),
                        "KEYDESK_CLIENT_ID",
                        clientId,
                        "KEYDESK_CLIENT_SECRET",
                        clientSecret,
                        "JAVA_OPTS",
                        javaOptions),
                Stream.concat(Stream.of(Run.project("bin/filter-worker")), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    /** Asks for a reader's key until its copy has the table's latest version, and returns the answer. It fails if the build does. */
    public static JsonNode awaitCopy(Api manager, Api reader, String table) {
        JsonNode shown = reader.get("/tables/" + table).ok();
        String id = shown.required("table_id").asString();
        Child.until(() -> {
            Reply key = reader.vend(id, "READ");
            if (key.text().contains("attempt failed") || (key.status() != 200 && key.status() != 503)) {
                throw new AssertionError(key.text());
            }
            String folder = reader.get("/tables/" + table)
                    .ok()
                    .required("storage_location")
                    .asString();
            Optional<JsonNode> copy = new Policies(manager)
                    .copies(table).stream()
                            .filter(one -> one.required("url").asString().equals(folder))
                            .findFirst();
            copy.filter(one -> one.hasNonNull("failure")).ifPresent(failed -> {
                throw new AssertionError(failed.toString());
            });
            return copy.filter(one -> one.required("state").asString().equals("CURRENT"))
                    .isPresent();
        });
        return reader.vend(id, "READ").ok();
    }
}
