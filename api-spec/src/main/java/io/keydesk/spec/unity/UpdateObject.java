package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** What can change about a volume, a function or a registered model. */
public record UpdateObject(
        @JsonProperty("new_name") @Nullable String newName,
        @Nullable String comment,
        @Nullable String owner) {}
