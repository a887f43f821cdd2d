package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** The secret is there only in the answer that made it. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ServicePrincipalInfo(
        String name,
        @JsonProperty("client_id") String clientId,
        @JsonProperty("client_secret") @Nullable String clientSecret,
        boolean active,
        @Nullable String issuer,
        @Nullable String subject,
        @JsonProperty("created_at") String createdAt) {}
