package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;

public record GenerateTemporaryModelVersionCredential(
        @JsonProperty("catalog_name") String catalogName,
        @JsonProperty("schema_name") String schemaName,
        @JsonProperty("model_name") String modelName,
        Long version,
        String operation) {}
