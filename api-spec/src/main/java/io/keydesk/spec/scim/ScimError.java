package io.keydesk.spec.scim;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SCIM's error, with the two fields that Unity Catalog's clients look for. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ScimError(
        List<String> schemas,
        String status,
        @Nullable String scimType,
        String detail,
        @JsonProperty("error_code") String errorCode,
        String message) {}
