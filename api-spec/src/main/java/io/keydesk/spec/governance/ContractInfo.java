package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** The table and its drift are told to those who may see the table. */
public record ContractInfo(
        String name,
        String version,
        @JsonProperty("schema_hash") String schemaHash,
        @JsonProperty("registered_at") String registeredAt,
        @Nullable String description,
        @Nullable String table,
        @Nullable Boolean drifted) {}
