package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What came back. */
public record Restored(
        String id, @JsonProperty("securable_type") String securableType, String securable, int objects) {}
