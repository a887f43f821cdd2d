package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one person or service can do to one object. {@code last_used} is when it last got a key for it. */
public record ReviewRow(
        String principal,
        @JsonProperty("principal_type") String principalType,
        @JsonProperty("securable_type") String securableType,
        String securable,
        List<String> actions,
        List<AccessVia> via,
        @JsonProperty("last_used") @Nullable String lastUsed,
        @JsonProperty("restricted_by") List<RestrictingPolicy> restrictedBy) {}
