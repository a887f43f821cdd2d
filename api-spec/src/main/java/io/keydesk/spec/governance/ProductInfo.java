package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** A schema's claim. */
public record ProductInfo(
        String schema,
        @Nullable String name,
        @Nullable String domain,
        @Nullable String owner,
        String repository,
        @Nullable String version,
        @JsonProperty("registered_at") @Nullable String registeredAt,
        @JsonProperty("domain_owner") @Nullable String domainOwner) {}
