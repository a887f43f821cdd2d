package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;

public record StagingTableInfo(
        String name,
        @JsonProperty("catalog_name") String catalogName,
        @JsonProperty("schema_name") String schemaName,
        String id,
        @JsonProperty("staging_location") String stagingLocation) {}
