package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** A worker's request for work. A source that was looked at, or a copy that failed, within these times is passed over. */
public record RequestFilterLease(
        @JsonProperty("checked_within_millis") @Nullable Long checkedWithinMillis,
        @JsonProperty("failed_within_millis") @Nullable Long failedWithinMillis) {}
