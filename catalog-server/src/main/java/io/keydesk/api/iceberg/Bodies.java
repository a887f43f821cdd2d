package io.keydesk.api.iceberg;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.keydesk.domain.Failure;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.rest.RESTRequest;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.springframework.core.NestedExceptionUtils;

/** Hands a body, which the server has read within its own limits, to Iceberg's parsers. Those need Jackson 2. */
final class Bodies {
    private static final ObjectMapper ICEBERG = new ObjectMapper()
            .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);

    static {
        RESTSerializers.registerAll(ICEBERG);
    }

    private Bodies() {}

    /** Iceberg's parser would take a body with a misspelled field for a commit of nothing. */
    static UpdateTableRequest commit(Object body) {
        if (!(body instanceof Map<?, ?> fields && fields.get("updates") instanceof List<?>)) {
            throw Failure.invalid("The field 'updates' is required, and must be an array.");
        }
        return read(body, UpdateTableRequest.class);
    }

    static <T extends RESTRequest> T read(Object body, Class<T> type) {
        try {
            T request = ICEBERG.convertValue(body, type);
            request.validate();
            return request;
        } catch (RuntimeException e) {
            String why = requireNonNullElse(
                    NestedExceptionUtils.getMostSpecificCause(e).getMessage(), "a part is missing");
            throw Failure.invalid("The request body is not an Iceberg " + type.getSimpleName() + ": "
                    + Failure.quote(why.lines().findFirst().orElse("")));
        }
    }
}
