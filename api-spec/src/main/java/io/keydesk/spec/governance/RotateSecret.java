package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** How long the earlier secrets go on working. */
public record RotateSecret(
        @JsonProperty("grace_seconds") @Nullable Integer graceSeconds) {}
