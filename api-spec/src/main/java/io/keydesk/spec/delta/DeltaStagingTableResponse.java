package io.keydesk.spec.delta;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;

public record DeltaStagingTableResponse(
        @JsonProperty("table-id") String tableId,
        @JsonProperty("table-type") String tableType,
        String location,
        @JsonProperty("storage-credentials") List<DeltaStorageCredential> storageCredentials,
        @JsonProperty("required-protocol") DeltaProtocol requiredProtocol,
        @JsonProperty("suggested-protocol") DeltaFeatures suggestedProtocol,
        @JsonProperty("required-properties") Map<String, String> requiredProperties,
        @JsonProperty("suggested-properties") Map<String, String> suggestedProperties) {}
