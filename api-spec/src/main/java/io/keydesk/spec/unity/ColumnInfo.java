package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** In a request, what is left out is worked out from {@code type_text}. */
public record ColumnInfo(
        String name,
        @JsonProperty("type_text") String typeText,
        @JsonProperty("type_json") @Nullable String typeJson,
        @JsonProperty("type_name") @Nullable String typeName,
        @JsonProperty("type_precision") @Nullable Integer typePrecision,
        @JsonProperty("type_scale") @Nullable Integer typeScale,
        @JsonProperty("type_interval_type") @Nullable String typeIntervalType,
        @Nullable Integer position,
        @Nullable String comment,
        @Nullable Boolean nullable,
        @JsonProperty("partition_index") @Nullable Integer partitionIndex) {}
