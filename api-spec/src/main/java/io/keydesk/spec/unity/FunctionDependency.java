package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;

public record FunctionDependency(
        @JsonProperty("function_full_name") String functionFullName) {}
