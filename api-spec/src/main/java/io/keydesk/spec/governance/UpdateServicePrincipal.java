package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** Shuts a service out, lets it in again, or renames it. */
public record UpdateServicePrincipal(
        @Nullable Boolean active,
        @JsonProperty("new_name") @Nullable String newName) {}
