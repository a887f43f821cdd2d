package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;

public record CreateFunctionRequest(
        @JsonProperty("function_info") CreateFunction functionInfo) {}
