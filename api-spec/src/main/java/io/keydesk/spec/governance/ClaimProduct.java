package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** The name and the domain default to those of the schema and the catalog, and the domain's owner to the product's. */
public record ClaimProduct(
        @Nullable String name,
        @Nullable String domain,
        String owner,
        String repository,
        @Nullable String version,
        @JsonProperty("domain_owner") @Nullable String domainOwner) {}
