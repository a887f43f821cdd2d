package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record ListModelVersionsResponse(
        @JsonProperty("model_versions") List<ModelVersionInfo> modelVersions,
        @JsonProperty("next_page_token") @Nullable String nextPageToken) {}
