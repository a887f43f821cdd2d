package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

public record DeltaGetCommits(
        @JsonProperty("table_id") String tableId,
        @JsonProperty("table_uri") @Nullable String tableUri,
        @JsonProperty("start_version") Long startVersion,
        @JsonProperty("end_version") @Nullable Long endVersion) {}
