package io.keydesk.spec.iceberg;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record IcebergNamespaces(
        List<List<String>> namespaces,
        @JsonProperty("next-page-token") @Nullable String nextPageToken) {}
