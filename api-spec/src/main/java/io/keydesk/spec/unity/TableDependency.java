package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;

public record TableDependency(
        @JsonProperty("table_full_name") String tableFullName) {}
