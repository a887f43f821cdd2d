package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

public record FinalizeModelVersion(
        @JsonProperty("full_name") @Nullable String fullName,
        @Nullable Long version) {}
