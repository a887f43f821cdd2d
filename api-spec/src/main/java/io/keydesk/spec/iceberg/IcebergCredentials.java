package io.keydesk.spec.iceberg;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

public record IcebergCredentials(
        @JsonProperty("storage-credentials") List<IcebergCredential> storageCredentials) {}
