package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;

public record DeltaCommitInfo(
        Long version,
        Long timestamp,
        @JsonProperty("file_name") String fileName,
        @JsonProperty("file_size") Long fileSize,
        @JsonProperty("file_modification_timestamp") Long fileModificationTimestamp) {}
