package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

public record DeltaCommit(
        @JsonProperty("table_id") String tableId,
        @JsonProperty("table_uri") String tableUri,
        @JsonProperty("commit_info") @Nullable DeltaCommitInfo commitInfo,
        @JsonProperty("latest_backfilled_version") @Nullable Long latestBackfilledVersion,
        @Nullable DeltaMetadata metadata,
        @Nullable DeltaUniform uniform) {}
