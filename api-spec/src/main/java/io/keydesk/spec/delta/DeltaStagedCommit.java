package io.keydesk.spec.delta;

import com.fasterxml.jackson.annotation.JsonProperty;

public record DeltaStagedCommit(
        Long version,
        Long timestamp,
        @JsonProperty("file-name") String fileName,
        @JsonProperty("file-size") Long fileSize,
        @JsonProperty("file-modification-timestamp") Long fileModificationTimestamp) {}
