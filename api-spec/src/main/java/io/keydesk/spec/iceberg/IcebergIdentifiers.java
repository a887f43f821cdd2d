package io.keydesk.spec.iceberg;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record IcebergIdentifiers(
        List<IcebergIdentifier> identifiers,
        @JsonProperty("next-page-token") @Nullable String nextPageToken) {}
