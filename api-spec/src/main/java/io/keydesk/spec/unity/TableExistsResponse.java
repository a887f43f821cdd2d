package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;

public record TableExistsResponse(
        @JsonProperty("table_exists") boolean tableExists) {}
