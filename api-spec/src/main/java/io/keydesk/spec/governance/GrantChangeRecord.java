package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one principal gains and loses on one object. Only the answer to a dry run has a refusal. */
public record GrantChangeRecord(
        @JsonProperty("securable_type") String securableType,
        String securable,
        String principal,
        @Nullable List<String> add,
        @Nullable List<String> remove,
        @Nullable String reason,
        @JsonProperty("expires_at") @Nullable String expiresAt,
        @Nullable String refusal) {}
