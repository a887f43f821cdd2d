package io.keydesk.spec.iceberg;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

public record IcebergRegister(
        String name,
        @JsonProperty("metadata-location") String metadataLocation,
        @Nullable Boolean overwrite) {}
