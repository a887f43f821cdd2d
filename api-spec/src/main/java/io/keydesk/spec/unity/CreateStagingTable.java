package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;

public record CreateStagingTable(
        String name,
        @JsonProperty("catalog_name") String catalogName,
        @JsonProperty("schema_name") String schemaName) {}
