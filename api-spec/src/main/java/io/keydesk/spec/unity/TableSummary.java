package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;

public record TableSummary(
        @JsonProperty("full_name") String fullName,
        @JsonProperty("table_type") String tableType) {}
