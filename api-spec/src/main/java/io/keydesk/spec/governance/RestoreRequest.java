package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** Without a name, the object gets its old one. */
public record RestoreRequest(
        @JsonProperty("new_name") @Nullable String newName) {}
