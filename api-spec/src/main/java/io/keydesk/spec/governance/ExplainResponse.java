package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why a principal is allowed or refused. One that is not active is refused whatever it holds. */
public record ExplainResponse(
        boolean allowed,
        boolean active,
        List<ExplainStep> steps,
        @JsonProperty("keys_valid_until") @Nullable String keysValidUntil,
        @JsonOnly @JsonProperty("restricted_by") List<RestrictingPolicy> restrictedBy) {}
