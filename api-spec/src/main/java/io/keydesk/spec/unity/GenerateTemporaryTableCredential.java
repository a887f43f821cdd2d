package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;

public record GenerateTemporaryTableCredential(
        @JsonProperty("table_id") String tableId, String operation) {}
