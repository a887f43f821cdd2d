package io.keydesk.api.http;

import io.keydesk.core.Failure;
import io.keydesk.spec.governance.NoUnknownFields;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.jackson.autoconfigure.JsonMapperBuilderCustomizer;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.DeserializationProblemHandler;
import tools.jackson.databind.json.JsonMapper;

/**
 * On Keydesk's own routes, refuses a query parameter or a body's field that the server knows from elsewhere and that
 * this route would ignore. Otherwise {@code ?dry_run=true} would apply the changes, and {@code keep_files} in a body
 * would not keep the files. A name that nobody defines passes, and so does a value that asks for nothing.
 *
 * <p>Clients of the other protocols send parameters that only some servers read, so there it refuses just the safeguards.
 */
@Component
class MisplacedFieldCheck implements HandlerInterceptor, WebMvcConfigurer, JsonMapperBuilderCustomizer {
    /** These values ask for what a route without the field does anyway. */
    private static final Map<String, String> NEUTRAL_VALUES = Map.of(
            "active",
            "true",
            "dry_run",
            "false",
            "force",
            "false",
            "grace_seconds",
            "0",
            "include_ended",
            "false",
            "keep_files",
            "false",
            "max_results",
            "0",
            "read_only",
            "false");

    /** Whoever sends one of these believes that the request does less than it otherwise would, or asks about another time. */
    private static final Set<String> SAFEGUARDS = Set.of("as_of", "dry_run", "expires_at", "keep_files", "read_only");

    private static final String WIRE_RECORDS = "io.keydesk.spec.";

    private final Supplier<DeclaredFields> declared;
    private final Supplier<JsonMapper> json;

    /** The routes and the mapper are both built with this class's help, so it can ask for them only later. */
    MisplacedFieldCheck(
            @Qualifier("requestMappingHandlerMapping") ObjectProvider<RequestMappingHandlerMapping> routes,
            ObjectProvider<JsonMapper> json) {
        this.declared =
                SingletonSupplier.of(() -> new DeclaredFields(routes.getObject().getHandlerMethods()))::obtain;
        this.json = json::getObject;
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).addPathPatterns("/api/**").excludePathPatterns(BearerAuthentication.TOKEN_ROUTES);
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
            throws IOException {
        if (!(handler instanceof HandlerMethod method)) {
            return true;
        }
        DeclaredFields.Route route = declared.get().of(method);
        if (route == null) {
            if (request.getQueryString() != null) {
                checkSafeguardsInQuery(request, method);
            }
            return true;
        }
        if (!route.takesBody()) {
            checkUnwantedBody(request);
        }
        request.getParameterMap().forEach((name, values) -> {
            if (!route.queryParameters().contains(name)) {
                Stream.of(values).forEach(value -> check("query parameter", name, value));
            } else if (Stream.of(values).distinct().count() > 1) {
                throw Failure.invalid("The query parameter " + name + " is given more than once. It takes one value.");
            }
        });
        return true;
    }

    private void checkSafeguardsInQuery(HttpServletRequest request, HandlerMethod method) {
        request.getParameterMap().forEach((name, values) -> {
            if (SAFEGUARDS.contains(name) && !declared.get().takesInQuery(method, name)) {
                Stream.of(values).forEach(value -> check("query parameter", name, value));
            }
        });
    }

    private void checkUnwantedBody(HttpServletRequest request) throws IOException {
        try {
            json.get()
                    .readTree(request.getInputStream())
                    .properties()
                    .forEach(field -> checkField(field.getKey(), field.getValue()));
        } catch (JacksonException ignored) {
            // A body that is not JSON has no fields, and the route does not read it.
        }
    }

    /**
     * Checks the fields of bodies. Jackson calls the handler only for a field that the record lacks, so no other
     * request pays for it.
     */
    @Override
    public void customize(JsonMapper.Builder mapper) {
        mapper.addHandler(new DeserializationProblemHandler() {
            @Override
            public boolean handleUnknownProperty(
                    DeserializationContext context,
                    JsonParser parser,
                    ValueDeserializer<?> deserializer,
                    Object target,
                    String name) {
                Class<?> request = deserializer.handledType();
                if (request.isAnnotationPresent(NoUnknownFields.class)) {
                    checkField(name, context.readTree(parser));
                    throw Failure.invalid("The field " + Failure.quote(name)
                            + " is not one of this request's. /swagger-ui.html lists them.");
                }
                boolean safeguard =
                        SAFEGUARDS.contains(name) && request.getName().startsWith(WIRE_RECORDS);
                if (!safeguard && !declared.get().isOwnBody(request)) {
                    return false;
                }
                checkField(name, context.readTree(parser));
                return true;
            }
        });
    }

    private void checkField(String name, JsonNode value) {
        if (value.isContainer() ? !value.isEmpty() : !value.isNull()) {
            check("field", name, value.isContainer() ? value.toString() : value.asString());
        }
    }

    private void check(String what, String name, String value) {
        if ((SAFEGUARDS.contains(name) || declared.get().isKnown(name))
                && !value.isEmpty()
                && !value.equalsIgnoreCase(NEUTRAL_VALUES.get(name))
                && !repeatsThePath(name, value)) {
            throw Failure.invalid("The " + what + " " + name + " has no effect here, so the request was refused."
                    + " /swagger-ui.html lists what each route takes in its query and in its body.");
        }
    }

    /** A client may send an object back as it got it, with the name that is also in the path. */
    private static boolean repeatsThePath(String name, String value) {
        Object variables = RequestContextHolder.currentRequestAttributes()
                .getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE, RequestAttributes.SCOPE_REQUEST);
        return variables instanceof Map<?, ?> path
                && path.get(name) instanceof String given
                && given.equalsIgnoreCase(value);
    }
}
