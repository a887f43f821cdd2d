package io.keydesk.spec.delta;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record DeltaUniformIcebergMetadata(
        @JsonProperty("metadata-location") String metadataLocation,
        @JsonProperty("converted-delta-version") Long convertedDeltaVersion,
        @JsonProperty("converted-delta-timestamp") Long convertedDeltaTimestamp,

        @JsonProperty("base-converted-delta-version") @Nullable
        Long baseConvertedDeltaVersion) {}
