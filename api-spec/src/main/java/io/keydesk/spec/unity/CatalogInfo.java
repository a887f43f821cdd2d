package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record CatalogInfo(
        String name,
        @Nullable String comment,
        Map<String, String> properties,
        @Nullable String owner,
        @JsonProperty("created_at") long createdAt,
        @JsonProperty("created_by") String createdBy,
        @JsonProperty("updated_at") long updatedAt,
        @JsonProperty("updated_by") String updatedBy,
        String id,
        @JsonProperty("storage_root") @Nullable String storageRoot,
        @JsonProperty("storage_location") @Nullable String storageLocation) {}
