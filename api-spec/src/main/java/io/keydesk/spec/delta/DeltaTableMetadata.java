package io.keydesk.spec.delta;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record DeltaTableMetadata(
        String etag,
        @JsonProperty("table-type") String tableType,
        @JsonProperty("table-uuid") String tableUuid,
        String location,
        @JsonProperty("created-time") long createdTime,
        @JsonProperty("updated-time") long updatedTime,
        DeltaStructType columns,
        @JsonProperty("partition-columns") List<String> partitionColumns,
        Map<String, String> properties,
        @JsonProperty("last-commit-version") @Nullable Long lastCommitVersion,
        @JsonProperty("last-commit-timestamp-ms") @Nullable Long lastCommitTimestampMs) {}
