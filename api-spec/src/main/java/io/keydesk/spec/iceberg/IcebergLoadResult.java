package io.keydesk.spec.iceberg;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRawValue;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** @param metadata a table's or view's metadata, which goes out as the JSON object that it is */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record IcebergLoadResult(
        @JsonProperty("metadata-location") @Nullable String metadataLocation,
        @JsonRawValue Object metadata,
        Map<String, String> config,
        @JsonProperty("storage-credentials") @Nullable List<IcebergCredential> storageCredentials) {}
