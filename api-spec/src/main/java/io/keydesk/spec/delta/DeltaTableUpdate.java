package io.keydesk.spec.delta;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The action decides which of the other fields it needs. */
public record DeltaTableUpdate(
        String action,
        @Nullable Object updates,
        @Nullable List<String> removals,
        @Nullable DeltaStructType columns,
        @JsonProperty("partition-columns") @Nullable List<String> partitionColumns,
        @Nullable String comment,
        @Nullable DeltaProtocol protocol,
        @Nullable List<String> domains,
        @Nullable DeltaStagedCommit commit,
        @Nullable DeltaUniformMetadata uniform,
        @JsonProperty("latest-published-version") @Nullable Long latestPublishedVersion,
        @JsonProperty("last-commit-version") @Nullable Long lastCommitVersion,
        @JsonProperty("last-commit-timestamp-ms") @Nullable Long lastCommitTimestampMs) {}
