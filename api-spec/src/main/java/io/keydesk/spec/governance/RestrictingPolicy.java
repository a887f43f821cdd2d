package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A row filter or a column mask that restricts a principal, and the object on which it stands. */
public record RestrictingPolicy(
        String name, @JsonProperty("securable_type") String securableType, String securable) {}
