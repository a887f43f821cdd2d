package io.keydesk.api;

import static io.keydesk.rig.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.keydesk.FakeSts;
import io.keydesk.ServerTest;
import io.keydesk.rig.Api;
import io.keydesk.rig.Reply;
import io.keydesk.rig.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
class EveryRouteTest extends ServerTest {
    private static final String SECRET = "top-secret-comment";
    private static final Api NO_GRANTS = site.newUser();
    private static final String ZONE = admin.newZone(FakeSts.BUCKET);
    private static final String SCHEMA = admin.newSchema("comment", SECRET);
    private static final String CATALOG = SCHEMA.replace(".taxi", "");
    private static final String TABLE_ID =
            id(admin.createTable(SCHEMA + ".t", "comment", SECRET, "storage_location", "s3://cloud/" + ZONE + "/t"));
    private static final JsonNode VICTIM =
            site.newUser().get("/api/1.0/unity-control/scim2/Me").ok();

    /** The routes that any registered user may call, and that tell nothing about others. */
    private static final Set<String> ABOUT_ONESELF = Set.of("getSelf", "getMetastoreSummary");

    record Route(String method, String pattern, HandlerMethod handler) {
        @Override
        public String toString() {
            return method + " " + pattern;
        }

        Reply call(Api caller) {
            String path =
                    Pattern.compile("\\{(\\w+)}").matcher(pattern).replaceAll(variable -> variable(variable.group(1)));
            Object body = Stream.of(handler.getMethodParameters())
                    .filter(parameter -> parameter.hasParameterAnnotation(RequestBody.class))
                    .findFirst()
                    .map(parameter -> body(parameter.getParameterType()))
                    .orElse(null);
            return caller.send(
                    method, site.url() + path + "?catalog_name=" + CATALOG + "&schema_name=taxi&force=true", body);
        }

        private String variable(String name) {
            String noun = pattern.replaceAll(".*/([\\w-]+)/\\{.*", "$1");
            return switch (name.equals("securable_type") ? name : noun) {
                case "securable_type" -> "table";
                case "catalogs" -> CATALOG;
                case "schemas" -> SCHEMA;
                case "tables", "permissions" -> SCHEMA + ".t";
                case "credentials", "external-locations" -> ZONE;
                case "Users" -> VICTIM.required("id").asString();
                case "principals" -> VICTIM.required("userName").asString();
                default -> throw new AssertionError("No sample for {" + name + "} in " + pattern);
            };
        }

        private Map<String, Object> body(Class<?> type) {
            Map<String, Object> samples = json(
                    "name",
                    "fresh",
                    "userName",
                    "fresh@example.com",
                    "catalog_name",
                    CATALOG,
                    "schema_name",
                    "taxi",
                    "table_id",
                    TABLE_ID,
                    "table_type",
                    "MANAGED",
                    "operation",
                    pattern.contains("path") ? "PATH_READ" : "READ",
                    "url",
                    "s3://cloud/" + ZONE + "/raw",
                    "credential_name",
                    ZONE,
                    "owner",
                    NO_GRANTS.name(),
                    "aws_iam_role",
                    json("role_arn", FakeSts.DEFAULT_ROLE),
                    "changes",
                    List.of(json("principal", NO_GRANTS.name(), "add", List.of("SELECT"))));
            samples.keySet()
                    .retainAll(Stream.of(type.getRecordComponents())
                            .map(field -> Optional.ofNullable(
                                            field.getAccessor().getAnnotation(JsonProperty.class))
                                    .map(JsonProperty::value)
                                    .orElse(field.getName()))
                            .toList());
            return samples;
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
                            .filter(pattern -> !pattern.matches("/v3/api-docs.*|/swagger-ui.html"))
                            .forEach(pattern -> mapping.getMethodsCondition()
                                    .getMethods()
                                    .forEach(method -> routes.add(new Route(method.name(), pattern, handler))));
                });
        assertThat(routes).hasSizeGreaterThan(35);
        NO_GRANTS.get("/catalogs").ok();
        return routes;
    }

    @ParameterizedTest
    @MethodSource("routes")
    void noTokenAndStrangersStayOut(Route route) {
        route.call(site.anonymous()).refused(401, "UNAUTHENTICATED");
        route.call(site.signIn("stranger@example.com")).refused(403, "PERMISSION_DENIED");
    }

    @ParameterizedTest
    @MethodSource("routes")
    void noGrantsGetNothingAndChangeNothing(Route route) {
        long before = epoch();
        Reply reply = route.call(NO_GRANTS);
        if (ABOUT_ONESELF.contains(route.handler().getMethod().getName())) {
            reply.expect(200);
        } else if (reply.status() == 200 && route.method().equals("GET")) {
            assertThat(reply.json().values())
                    .as("an empty list")
                    .allMatch(value -> value.isNull() || (value.isArray() && value.isEmpty()));
        } else {
            reply.refused(403, "PERMISSION_DENIED");
        }
        assertThat(reply.text()).doesNotContain(SECRET, Site.ADMIN);
        assertThat(epoch()).isEqualTo(before);
    }

    @Test
    void onlyHealthAndTheApisDescriptionAreOpen() {
        for (String open : List.of(
                "/actuator/health/liveness", "/actuator/health/readiness", "/v3/api-docs", "/swagger-ui/index.html")) {
            site.anonymous().get(site.url() + open).expect(200);
        }
        site.anonymous().get(site.url() + "/swagger-ui.html").expect(302);
        for (String closed : List.of("/actuator/env", "/actuator", "/h2-console", "/error", "/")) {
            site.anonymous().get(site.url() + closed).expect(401);
            admin.get(site.url() + closed).refused(404, "NOT_FOUND");
        }
    }
}
