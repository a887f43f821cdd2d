package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record CreateCatalog(
        String name,
        @Nullable String comment,
        @Nullable Map<String, String> properties,
        @JsonProperty("storage_root") @Nullable String storageRoot) {}
