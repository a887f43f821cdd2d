package io.keydesk.spec.delta;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

public record DeltaCredentialsResponse(
        @JsonProperty("storage-credentials") List<DeltaStorageCredential> storageCredentials) {}
