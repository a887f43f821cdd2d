package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record SchemaInfo(
        String name,
        @JsonProperty("catalog_name") String catalogName,
        @Nullable String comment,
        Map<String, String> properties,
        @JsonProperty("full_name") String fullName,
        @Nullable String owner,
        @JsonProperty("created_at") long createdAt,
        @JsonProperty("created_by") String createdBy,
        @JsonProperty("updated_at") long updatedAt,
        @JsonProperty("updated_by") String updatedBy,
        @JsonProperty("schema_id") String schemaId,
        @JsonProperty("storage_root") @Nullable String storageRoot,
        @JsonProperty("storage_location") @Nullable String storageLocation) {}
