package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;

public record GenerateTemporaryVolumeCredential(
        @JsonProperty("volume_id") String volumeId, String operation) {}
