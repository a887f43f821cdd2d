package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One event. Names are as they were at its time. The actor is the service that acted for the principal, if one did. */
public record AuditRecord(
        String time,
        String principal,
        String action,
        @JsonProperty("securable_type") @Nullable String securableType,
        @Nullable String securable,
        String outcome,
        @JsonProperty("request_id") @Nullable String requestId,
        @JsonProperty("access_key_id") @Nullable String accessKeyId,
        boolean probe,
        Map<String, Object> details,

        @JsonInclude(JsonInclude.Include.NON_NULL) @JsonOnly @Nullable
        String actor,

        @JsonOnly String id,
        @JsonOnly @JsonProperty("client_address") @Nullable String clientAddress,
        @JsonOnly @JsonProperty("user_agent") @Nullable String userAgent) {}
