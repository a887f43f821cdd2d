package io.keydesk.spec.auth;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.keydesk.spec.unity.ErrorDetail;
import java.util.List;

/** OAuth's error and Unity Catalog's in one, so that either kind of client can read it. */
public record TokenError(
        String error,
        @JsonProperty("error_description") String errorDescription,
        @JsonProperty("error_code") String errorCode,
        String message,
        List<ErrorDetail> details) {}
