package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

public record DeltaUniformIceberg(
        @JsonProperty("metadata_location") String metadataLocation,
        @JsonProperty("converted_delta_version") Long convertedDeltaVersion,
        @JsonProperty("converted_delta_timestamp") String convertedDeltaTimestamp,

        @JsonProperty("base_converted_delta_version") @Nullable
        Long baseConvertedDeltaVersion) {}
