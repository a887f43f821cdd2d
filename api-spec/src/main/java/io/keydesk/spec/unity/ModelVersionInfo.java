package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

public record ModelVersionInfo(
        @JsonProperty("model_name") String modelName,
        @JsonProperty("catalog_name") String catalogName,
        @JsonProperty("schema_name") String schemaName,
        long version,
        String source,
        @JsonProperty("run_id") @Nullable String runId,
        String status,
        @JsonProperty("storage_location") String storageLocation,
        @Nullable String comment,
        @JsonProperty("created_at") long createdAt,
        @JsonProperty("created_by") String createdBy,
        @JsonProperty("updated_at") long updatedAt,
        @JsonProperty("updated_by") String updatedBy,
        String id) {}
