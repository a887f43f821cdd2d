package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** The status is created, updated or conflict. */
public record ClaimResult(
        String status,
        String message,
        @JsonProperty("existing_owner") @Nullable String existingOwner,
        @JsonProperty("existing_repository") @Nullable String existingRepository,
        @JsonProperty("error_code") @Nullable String errorCode) {}
