package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;

public record ErrorDetail(@JsonProperty("@type") String type, String reason) {}
