package io.keydesk.spec.delta;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record DeltaCreateTableRequest(
        String name,
        String location,
        @JsonProperty("table-type") String tableType,
        @Nullable String comment,
        DeltaStructType columns,
        @JsonProperty("partition-columns") @Nullable List<String> partitionColumns,
        DeltaProtocol protocol,
        @Nullable Map<String, String> properties,
        @JsonProperty("domain-metadata") @Nullable Object domainMetadata,
        @JsonProperty("last-commit-timestamp-ms") Long lastCommitTimestampMs,
        @Nullable DeltaUniformMetadata uniform) {}
