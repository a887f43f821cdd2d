package io.keydesk.spec.delta;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;

public record DeltaStorageCredential(
        String prefix,
        String operation,
        Map<String, String> config,
        @JsonProperty("expiration-time-ms") long expirationTimeMs) {}
