package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

public record CreateModelVersion(
        @JsonProperty("model_name") String modelName,
        @JsonProperty("catalog_name") String catalogName,
        @JsonProperty("schema_name") String schemaName,
        String source,
        @JsonProperty("run_id") @Nullable String runId,
        @Nullable String comment) {}
