package io.keydesk.api.scim;

import com.unboundid.scim2.common.Path;
import com.unboundid.scim2.common.exceptions.ScimException;
import com.unboundid.scim2.common.filters.Filter;
import com.unboundid.scim2.common.filters.FilterType;
import com.unboundid.scim2.common.utils.FilterEvaluator;
import io.keydesk.domain.Failure;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** SCIM's filters and attribute paths (RFC 7644, 3.4.2.2 and 3.5.2). */
final class Syntax {
    static final String BAD_FILTER = "The filter ";

    private static final int MAX_LENGTH = 1000;
    private static final Pattern CORE_SCHEMA = Pattern.compile("(?i)urn:ietf:params:scim:schemas:core:2\\.0:\\w+:");

    private Syntax() {}

    static Optional<Filter> optionalFilter(@Nullable String text) {
        return Optional.ofNullable(text).filter(given -> !given.isBlank()).map(Syntax::filter);
    }

    private static Filter filter(String text) {
        try {
            // Entra ID writes emails[type eq "work"].value eq "x", which the RFC allows only in a path.
            return Filter.fromString(
                    plain(text).replaceFirst("^(\\w+)\\[([^\\]]+)]\\.(\\w+ \\w\\w \"[^\"]*\")$", "$1[($2) and $3]"));
        } catch (ScimException | RuntimeException e) {
            throw Failure.invalid(
                    BAD_FILTER + Failure.quote(text)
                            + " cannot be read, or is longer than 1,000 characters. An example: userName eq \"ana@example.com\".");
        }
    }

    static boolean matches(Filter filter, Object resource) {
        try {
            return FilterEvaluator.evaluate(filter, JsonMapper.shared().<JsonNode>valueToTree(resource));
        } catch (ScimException | RuntimeException e) {
            throw Failure.invalid(BAD_FILTER + "compares an attribute in a way that its type does not allow.");
        }
    }

    /** The value, if the whole filter is that this attribute equals it. */
    static @Nullable String equalTo(Filter filter, String attribute) {
        return filter.getFilterType() == FilterType.EQUAL
                        && filter.getAttributePath().toString().equalsIgnoreCase(attribute)
                        && filter.getComparisonValue().isString()
                ? filter.getComparisonValue().asString()
                : null;
    }

    static Path path(String text) {
        try {
            return Path.fromString(plain(text));
        } catch (ScimException | RuntimeException e) {
            throw Failure.invalid(
                    "The path " + Failure.quote(text) + " cannot be read, or is longer than 1,000 characters.");
        }
    }

    private static String plain(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("too long");
        }
        return CORE_SCHEMA.matcher(text).replaceAll("");
    }
}
