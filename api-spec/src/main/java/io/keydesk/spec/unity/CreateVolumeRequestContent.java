package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

public record CreateVolumeRequestContent(
        String name,
        @JsonProperty("catalog_name") String catalogName,
        @JsonProperty("schema_name") String schemaName,
        @JsonProperty("volume_type") String volumeType,
        @Nullable String comment,
        @JsonProperty("storage_location") @Nullable String storageLocation) {}
