package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** What matched best is the name, a column, the comment or the owner. */
public record SearchResult(
        @JsonProperty("securable_type") String securableType,
        String securable,
        @Nullable String comment,
        String matched) {}
