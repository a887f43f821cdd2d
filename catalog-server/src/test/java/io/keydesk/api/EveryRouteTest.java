package io.keydesk.api;

import static io.keydesk.rig.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.keydesk.FakeSts;
import io.keydesk.ServerTest;
import io.keydesk.rig.Api;
import io.keydesk.rig.DeltaTable;
import io.keydesk.rig.Group;
import io.keydesk.rig.Policies;
import io.keydesk.rig.Reply;
import io.keydesk.rig.Scratch;
import io.keydesk.rig.Site;
import io.keydesk.rig.Warehouse;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.JsonNode;

/**
 * Finds every route in the running server, builds a valid request for it from its types, and aims it at real objects.
 * A new route is covered without a change here, unless it needs a sample for a new field.
 */
@Tag("h2")
class EveryRouteTest extends ServerTest {
    private static final String SECRET = "top-secret-comment";
    private static final Api NO_GRANTS = site.newUser();
    private static final String ZONE = admin.newZone(FakeSts.BUCKET);
    private static final String SCHEMA = admin.newSchema("comment", SECRET);
    private static final String CATALOG = SCHEMA.replace(".taxi", "");
    private static final String TABLE_ID =
            id(admin.createTable(SCHEMA + ".t", "comment", SECRET, "storage_location", "s3://cloud/" + ZONE + "/t"));
    private static final DeltaTable DELTA = DeltaTable.create(admin, SCHEMA + ".d");
    private static final DeltaTable STAGED = DeltaTable.stage(admin, SCHEMA + ".s");
    private static final Warehouse ICEBERG = Warehouse.of(admin, SCHEMA);
    private static final String VOLUME_ID = admin.createIn(
                    "/volumes", SCHEMA + ".t", "volume_type", "MANAGED", "comment", SECRET)
            .ok()
            .required("volume_id")
            .asString();

    static {
        admin.createFunction(SCHEMA + ".t").ok();
        admin.createIn("/models", SCHEMA + ".t", "comment", SECRET).ok();
        admin.addVersion(SCHEMA + ".t").ok();
        ICEBERG.create("i", "properties", json("comment", SECRET)).ok();
        ICEBERG.createView("v").ok();
    }

    private static final Group GROUP = Group.create(admin);
    private static final String SERVICE = admin.post(Api.OWN + "/service-principals", json("name", Site.unique("etl")))
            .ok()
            .required("name")
            .asString();
    private static final String DROPPED = id(admin.createTable(SCHEMA + ".dropped"));
    private static final String SCAN = admin.post(
                    Api.OWN + "/reconciliations",
                    json(
                            "within",
                            admin.newSchema(
                                    "storage_root", Scratch.folder("root").toString())))
            .ok()
            .required("id")
            .asString();

    static {
        admin.delete("/tables/" + SCHEMA + ".dropped").expect(200);
    }

    private static final String REQUEST = admin.post(
                    Api.OWN + "/access-requests",
                    json(
                            "securable_type",
                            "schema",
                            "securable",
                            SCHEMA,
                            "privileges",
                            List.of("SELECT"),
                            "reason",
                            SECRET,
                            "duration_seconds",
                            60))
            .ok()
            .required("id")
            .asString();
    private static final String COPY;
    private static final String HELD_FOLDER;

    static {
        Policies policies = new Policies(admin);
        String filtered = id(admin.createTable(SCHEMA + ".filtered"));
        policies.set(SCHEMA + ".filtered", "p", "row_filter", "id > 0").ok();
        admin.vend(filtered, "READ").expect(503);
        COPY = policies.copies(SCHEMA + ".filtered").get(0).required("id").asString();
        admin.createTable(SCHEMA + ".held").ok();
        policies.set(SCHEMA + ".held", "p", "row_filter", "id > 0").ok();
        admin.delete("/tables/" + SCHEMA + ".held").expect(200);
        HELD_FOLDER = policies.restrictedFolderOf(SCHEMA + ".held").orElseThrow();
    }

    private static final JsonNode VICTIM =
            site.newUser().get("/api/1.0/unity-control/scim2/Me").ok();

    /** Any registered user may call these routes, which tell nothing about others. */
    private static final Set<String> ABOUT_ONESELF = Set.of(
            "getSelf",
            "checkSignIn",
            "getMetastoreSummary",
            "listMetastores",
            "getMetastore",
            "getMetastoreAssignment",
            "getDatabricksSelf",
            "logout",
            "getToken",
            "getTokenByForm",
            "getTokenByFormForDatabricks",
            "getScimConfig",
            "listScimResourceTypes",
            "getScimResourceType",
            "listScimSchemas",
            "getScimSchema");

    /** These routes are open, and DatabricksTokensTest checks all that they say. */
    private static final Set<String> OAUTH_DISCOVERY = Set.of(
            "/.well-known/databricks-config", "/oidc/.well-known/oauth-authorization-server", "/oidc/v1/authorize");

    record Route(String method, String pattern, HandlerMethod handler) {
        @Override
        public String toString() {
            return method + " " + pattern;
        }

        Reply call(Api caller) {
            if (name().startsWith("getTokenByForm")) {
                return caller.form(
                        site.url() + pattern,
                        "grant_type=urn:ietf:params:oauth:grant-type:token-exchange"
                                + "&subject_token_type=urn:ietf:params:oauth:token-type:jwt&subject_token="
                                + caller.token());
            }
            String path =
                    Pattern.compile("\\{(\\w+)}").matcher(pattern).replaceAll(variable -> variable(variable.group(1)));
            Object body = Stream.of(handler.getMethodParameters())
                    .filter(parameter -> parameter.hasParameterAnnotation(RequestBody.class))
                    .findFirst()
                    .map(parameter -> parameter.getParameterType().isRecord()
                            ? body(parameter.getParameterType(), samples(caller))
                            : icebergBody())
                    .orElse(null);
            return caller.send(method, site.url() + path + query(), body);
        }

        /** Keydesk's own routes refuse the parameters of other routes. */
        private String query() {
            if (pattern.startsWith(Api.OWN)) {
                return Map.of(
                                "search",
                                "?q=" + SECRET,
                                "checkProductIdentity",
                                "?repository=r",
                                "listFolderEntries",
                                "?url=s3://cloud/" + ZONE,
                                "getParquetFooter",
                                "?url=s3://cloud/" + ZONE,
                                "getFolder",
                                "?url=s3://cloud/" + ZONE)
                        .getOrDefault(name(), "");
            }
            return "?catalog_name=" + CATALOG + "&catalog=" + CATALOG + "&warehouse=" + CATALOG
                    + "&schema_name=taxi&force=true&operation=READ&protocol-versions=1.0&location=s3://cloud/"
                    + ZONE + "/raw";
        }

        /** Iceberg's own parsers pass over the fields that they do not know, so one body does for all. */
        private static Map<String, Object> icebergBody() {
            Map<String, Object> body = ICEBERG.change("i", Warehouse.set("k", "v"));
            body.remove("identifier");
            body.putAll(json(
                    "name",
                    "fresh",
                    "schema",
                    Warehouse.SCHEMA,
                    "table-changes",
                    List.of(ICEBERG.change("i", Warehouse.set("k", "v")))));
            body.put("view-version", admin.get(ICEBERG.path("/views/v")).ok().at("/metadata/versions/0"));
            return body;
        }

        String name() {
            return handler.getMethod().getName();
        }

        /** Returns a sample for a path variable, chosen by the word before it. */
        private String variable(String name) {
            String noun = pattern.replaceAll(".*/([\\w-]+)/(\\{securable_type}/)?\\{" + name + "}.*", "$1");
            return switch (name.matches("securable_type|table|entity_type|entity_name|tag_key|policy") ? name : noun) {
                case "securable_type" -> "table";
                case "table" -> pattern.contains("iceberg") ? "i" : "d";
                case "entity_type" -> "tables";
                case "entity_name" -> SCHEMA + ".t";
                case "tag_key" -> "pii";
                case "access-requests" -> REQUEST;
                case "policies" -> SCHEMA + ".t";
                case "policy" -> "p";
                case "filter-leases" -> TABLE_ID;
                case "filtered-copies" -> COPY;
                case "restricted-folders" -> HELD_FOLDER;
                case "views" -> "v";
                case "namespaces" -> "taxi";
                case "catalogs" -> CATALOG;
                case "schemas" -> name.equals("schema") ? "taxi" : SCHEMA;
                case "tables",
                        "permissions",
                        "effective-permissions",
                        "privilege-assignments",
                        "effective-privilege-assignments",
                        "access",
                        "volumes",
                        "functions",
                        "models",
                        "adopted-models" -> SCHEMA + ".t";
                case "products" -> SCHEMA;
                case "lineage" -> SCHEMA + ".t";
                case "versions" -> "1";
                case "staging-tables" -> STAGED.id();
                case "credentials", "storage-credentials", "external-locations" -> ZONE;
                case "metastores" ->
                    admin.get("/metastore_summary")
                            .ok()
                            .required("metastore_id")
                            .asString();
                case "ServicePrincipals" ->
                    admin.get(Api.OWN + "/service-principals/" + SERVICE)
                            .ok()
                            .required("client_id")
                            .asString();
                case "Users" -> VICTIM.required("id").asString();
                case "ResourceTypes" -> "User";
                case "Schemas" -> "urn:ietf:params:scim:schemas:core:2.0:User";
                case "trash", "provisioning-tokens" -> DROPPED;
                case "reconciliations" -> SCAN;
                case "Groups" -> GROUP.id();
                case "service-principals" -> SERVICE;
                case "principals" -> VICTIM.required("userName").asString();
                default -> throw new AssertionError("No sample for {" + name + "} in " + pattern);
            };
        }

        private Map<String, Object> samples(Api caller) {
            Map<String, Object> samples = new HashMap<>();
            samples.putAll(json(
                    "name",
                    "fresh",
                    "new-name",
                    "fresh",
                    "catalog_name",
                    CATALOG,
                    "schema_name",
                    "taxi",
                    "model_name",
                    "t"));
            samples.putAll(json(
                    "table_id",
                    pattern.contains("delta") ? DELTA.id() : TABLE_ID,
                    "table-id",
                    DELTA.id(),
                    "volume_id",
                    VOLUME_ID));
            samples.putAll(json("table_type", "MANAGED", "volume_type", "MANAGED", "version", 1, "source", "s"));
            samples.putAll(json(
                    "url", "s3://cloud/" + ZONE + "/raw", "credential_name", ZONE, "role_arn", FakeSts.DEFAULT_ROLE));
            samples.putAll(json(
                    "data_type", "INT", "full_data_type", "int", "routine_body", "SQL", "routine_definition", "1"));
            if (pattern.endsWith("/credentials") || pattern.endsWith("/storage-credentials")) {
                samples.put("aws_iam_role", json("role_arn", FakeSts.DEFAULT_ROLE));
            }
            samples.putAll(json(
                    "region",
                    "us-east-1",
                    "uri",
                    sts.url() + "/cloud/" + ZONE + "/raw/file",
                    "method",
                    "GET",
                    "headers",
                    Map.of()));
            samples.putAll(json("table_uri", DELTA.location(), "start_version", 0, "latest_backfilled_version", 0));
            samples.putAll(json(
                    "location",
                    STAGED.location(),
                    "table-type",
                    "MANAGED",
                    "protocol",
                    DeltaTable.PROTOCOL,
                    "last-commit-timestamp-ms",
                    1));
            samples.putAll(
                    json("fields", List.of(DeltaTable.field("id", "long")), "updates", List.of(DeltaTable.commit(1))));
            samples.put("requirements", List.of(json("type", "assert-table-uuid", "uuid", DELTA.id())));
            samples.putAll(json(
                    "userName",
                    "fresh@example.com",
                    "within",
                    SCHEMA,
                    "actions",
                    List.of("drop-catalog"),
                    "displayName",
                    "fresh",
                    "active",
                    false,
                    "owner",
                    NO_GRANTS.name()));
            samples.put(
                    "changes",
                    List.of(json(
                            "principal",
                            NO_GRANTS.name(),
                            "add",
                            List.of("SELECT"),
                            "securable_type",
                            "table",
                            "securable",
                            SCHEMA + ".t")));
            samples.putAll(json(
                    "latest_version",
                    0,
                    "entity_type",
                    "tables",
                    "entity_name",
                    SCHEMA + ".t",
                    "tag_key",
                    "pii",
                    "to",
                    NO_GRANTS.name()));
            if (pattern.matches(".*/(policies|filter-leases).*")) {
                samples.keySet().removeAll(List.of("name", "to"));
                samples.putAll(json(
                        "row_filter",
                        "id > 0",
                        "id",
                        TABLE_ID,
                        "sources",
                        List.of(),
                        "parts",
                        List.of(),
                        "source_version",
                        "1",
                        "reason",
                        "r"));
            }
            if (pattern.endsWith("/tag-changes")) {
                samples.put(
                        "changes", List.of(json("securable_type", "table", "securable", SCHEMA + ".t", "tag", "pii")));
            }
            if (pattern.contains("access-requests") || pattern.endsWith("/contain")) {
                samples.putAll(json(
                        "securable_type",
                        "table",
                        "securable",
                        SCHEMA + ".t",
                        "privileges",
                        List.of("SELECT"),
                        "reason",
                        "r",
                        "duration_seconds",
                        60));
            }
            if (pattern.contains("access-grants")) {
                samples.putAll(
                        json("securable_type", "table", "securable", SCHEMA + ".t", "principal", NO_GRANTS.name()));
            }
            samples.putAll(json(
                    "repository",
                    "r",
                    "schema_hash",
                    "0".repeat(64),
                    "eventTime",
                    "2026-01-01T00:00:00Z",
                    "job",
                    json("namespace", "n", "name", "j"),
                    "outputs",
                    List.of(json("namespace", "keydesk", "name", SCHEMA + ".t"))));
            if (pattern.contains("adopted-models")) {
                samples.putAll(
                        json("storage_location", "s3://cloud/" + ZONE + "/m", "id", TABLE_ID, "status", "READY"));
            }
            if (pattern.contains("products")) {
                samples.put("version", "1.0.0");
            }
            samples.put("Operations", List.of(json("op", "replace", "path", "displayName", "value", "fresh")));
            samples.putAll(json(
                    "grant_type",
                    "urn:ietf:params:oauth:grant-type:token-exchange",
                    "subject_token_type",
                    "urn:ietf:params:oauth:token-type:jwt",
                    "subject_token",
                    String.valueOf(caller.token())));
            if (pattern.contains("iceberg")) {
                samples.putAll(json(
                        "namespace",
                        List.of("fresh"),
                        "updates",
                        json("k", "v"),
                        "metadata-location",
                        ICEBERG.pointer("i")));
                samples.putAll(json(
                        "source",
                        ICEBERG.identifier(pattern.contains("views") ? "v" : "i"),
                        "destination",
                        ICEBERG.identifier("fresh")));
            }
            samples.put(
                    "operation",
                    Map.of("path", "PATH_READ", "volume", "READ_VOLUME", "model", "READ_MODEL_VERSION")
                            .getOrDefault(pattern.replaceAll(".*temporary-([a-z]+).*", "$1"), "READ"));
            return samples;
        }

        /** Builds a body from each field that has a sample, and each nested record that is required. */
        private static Map<String, Object> body(Class<?> type, Map<String, Object> samples) {
            Map<String, Object> body = new HashMap<>();
            for (RecordComponent field : type.getRecordComponents()) {
                JsonProperty renamed = field.getAccessor().getAnnotation(JsonProperty.class);
                String name = renamed == null ? field.getName() : renamed.value();
                if (samples.get(name) instanceof Map<?, ?>
                        || (samples.containsKey(name) && !field.getType().isRecord())) {
                    body.put(name, samples.get(name));
                } else if (field.getType().isRecord()
                        && field.getAnnotatedType().getAnnotations().length == 0) {
                    body.put(name, body(field.getType(), samples));
                }
            }
            return body;
        }
    }

    static List<Route> routes() {
        List<Route> routes = new ArrayList<>();
        server().getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
                .getHandlerMethods()
                .forEach((mapping, handler) -> {
                    assertThat(mapping.getMethodsCondition().getMethods())
                            .as("methods of %s", mapping)
                            .isNotEmpty();
                    mapping.getPatternValues().stream()
                            .filter(pattern -> !pattern.matches("/v3/api-docs.*|/swagger-ui.html|/ui.*"))
                            .filter(pattern -> !OAUTH_DISCOVERY.contains(pattern))
                            .forEach(pattern -> mapping.getMethodsCondition()
                                    .getMethods()
                                    .forEach(method -> routes.add(new Route(method.name(), pattern, handler))));
                });
        assertThat(routes).hasSizeGreaterThan(80);
        NO_GRANTS.get("/catalogs").ok();
        return routes;
    }

    @ParameterizedTest
    @MethodSource("routes")
    void noTokenAndStrangersStayOut(Route route) {
        route.call(site.anonymous()).expect(401);
        route.call(new Api(site.url(), "kd_forged", "")).expect(401);
        route.call(site.signIn("stranger@example.com")).expect(403);
    }

    @ParameterizedTest
    @MethodSource("routes")
    void noGrantsGetNothingAndChangeNothing(Route route) {
        long before = epoch();
        Reply reply = route.call(NO_GRANTS);
        if (ABOUT_ONESELF.contains(route.name())) {
            reply.expect(200);
            // Issuing a token is a change, though of nothing but the caller's own.
            before += route.name().startsWith("getToken") ? 1 : 0;
        } else if (route.name().equals("listAuditEvents")) {
            assertThat(reply.each("events", "principal")).containsOnly(NO_GRANTS.name());
        } else if (route.name().equals("explainAccess")) {
            assertThat(reply.each("steps", "held")).containsOnly("false");
        } else if (reply.status() == 200 && route.method().equals("GET")) {
            assertThat(reply.json().values())
                    .as("an empty list")
                    .allMatch(value -> value.isNull() || (value.isArray() && value.isEmpty()));
        } else {
            reply.expect(403);
        }
        assertThat(reply.text()).doesNotContain(SECRET, Site.ADMIN);
        assertThat(epoch()).isEqualTo(before);
        assertThat(admin.get(DELTA.path()).ok().required("commits")).isEmpty();
    }

    /**
     * The reader may do anything to the tables that grants can allow, short of governing them. It asks every route, and every key that
     * it gets must be for a filtered copy or for something that is no table of these.
     */
    @Test
    void noRouteOpensATablesOwnFolderToARestrictedCaller() {
        Api reader = site.newUser();
        Policies policies = new Policies(admin);
        admin.grant("catalog", CATALOG, reader, "USE CATALOG", "USE SCHEMA", "SELECT", "MODIFY");
        admin.grant("external_location", ZONE, reader, "READ FILES", "WRITE FILES");
        List<String> own = new ArrayList<>(List.of("_staged_commits", "hidden-property"));
        for (String table : List.of("t", "d", "i")) {
            own.add(admin.get("/tables/" + SCHEMA + "." + table)
                            .ok()
                            .required("storage_location")
                            .asString() + "\"");
        }
        own.add(ICEBERG.pointer("i"));
        admin.patch("/tables/" + SCHEMA + ".t", json("properties", json("spark.sql.statistics.max", "hidden-property")))
                .ok();
        policies.set(SCHEMA, "p", "to", List.of(reader.name()), "row_filter", "id > 0")
                .ok();
        try {
            String pointer = ICEBERG.pointer("i");
            for (Route route : routes()) {
                if (!route.name().matches("logout|listAuditEvents")) {
                    Reply reply = route.call(reader);
                    assertThat(reply.status()).as("%s", route).isNotEqualTo(500);
                    assertThat(reply.text()).as("%s", route).doesNotContain(own);
                }
            }
            assertThat(admin.get(Api.OWN + "/keys?principal=" + reader.name()).each("keys", "url"))
                    .containsOnly("s3://cloud/" + ZONE + "/raw");
            assertThat(ICEBERG.pointer("i")).isEqualTo(pointer);
            assertThat(admin.get(DELTA.path()).ok().required("commits")).isEmpty();
        } finally {
            policies.delete(SCHEMA, "p").ok();
        }
    }

    @Test
    void onlyHealthAndTheApisDescriptionAreOpen() {
        for (String open : List.of(
                "/actuator/health/liveness", "/actuator/health/readiness", "/v3/api-docs", "/swagger-ui/index.html")) {
            site.anonymous().get(site.url() + open).expect(200);
        }
        site.anonymous().get(site.url() + "/swagger-ui.html").expect(302);
        for (String closed : List.of("/swagger-ui/.x", "/actuator/env", "/actuator", "/h2-console", "/error", "/")) {
            site.anonymous().get(site.url() + closed).expect(401);
            admin.get(site.url() + closed).refused(404, "NOT_FOUND");
        }
    }
}
