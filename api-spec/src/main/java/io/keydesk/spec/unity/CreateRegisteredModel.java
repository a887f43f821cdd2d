package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

public record CreateRegisteredModel(
        String name,
        @JsonProperty("catalog_name") String catalogName,
        @JsonProperty("schema_name") String schemaName,
        @Nullable String comment) {}
