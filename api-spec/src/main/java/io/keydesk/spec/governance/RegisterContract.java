package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** The table is one of the product's schema, by its own or its full name. */
public record RegisterContract(
        String name,
        String version,
        @JsonProperty("schema_hash") String schemaHash,
        @Nullable String description,
        @Nullable String table) {}
