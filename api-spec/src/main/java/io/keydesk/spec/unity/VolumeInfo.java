package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

public record VolumeInfo(
        String name,
        @JsonProperty("catalog_name") String catalogName,
        @JsonProperty("schema_name") String schemaName,
        @Nullable String comment,
        @Nullable String owner,
        @JsonProperty("created_at") long createdAt,
        @JsonProperty("created_by") String createdBy,
        @JsonProperty("updated_at") long updatedAt,
        @JsonProperty("updated_by") String updatedBy,
        @JsonProperty("volume_id") String volumeId,
        @JsonProperty("volume_type") String volumeType,
        @JsonProperty("storage_location") String storageLocation,
        @JsonProperty("full_name") String fullName) {}
