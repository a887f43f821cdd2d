package io.keydesk.api.http;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.webmvc.autoconfigure.WebMvcRegistrations;
import org.springframework.core.Ordered;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/**
 * Makes finding a route cheap. Spring would try every route on a path that has variables, and this index leaves it a
 * handful.
 */
@Component
class RouteIndex implements WebMvcRegistrations {
    /** No route under /api has a variable in this many leading segments. */
    private static final int FIXED_SEGMENTS = 4;

    @Override
    public RequestMappingHandlerMapping getRequestMappingHandlerMapping() {
        return new RequestMappingHandlerMapping() {
            @Override
            protected Set<String> getDirectPaths(RequestMappingInfo route) {
                return route.getPatternValues().stream().map(RouteIndex::key).collect(Collectors.toSet());
            }

            /** Spring would otherwise try each of the actuator's routes first, on every request. */
            @Override
            public int getOrder() {
                return Ordered.HIGHEST_PRECEDENCE;
            }

            /** If no route under the key matches, Spring still tries them all. */
            @Override
            protected @Nullable HandlerMethod lookupHandlerMethod(String path, HttpServletRequest request)
                    throws Exception {
                return path.startsWith("/actuator/") ? null : super.lookupHandlerMethod(key(path), request);
            }
        };
    }

    /** Returns the key of a path or pattern: its fixed leading segments, and the number of all its segments. */
    private static String key(String path) {
        int segments = 0;
        int end = path.length();
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            if (segments++ == FIXED_SEGMENTS) {
                end = slash;
            }
        }
        return path.substring(0, end) + "/" + segments;
    }
}
