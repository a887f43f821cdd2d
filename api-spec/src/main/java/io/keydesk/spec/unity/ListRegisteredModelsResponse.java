package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record ListRegisteredModelsResponse(
        @JsonProperty("registered_models") List<RegisteredModelInfo> registeredModels,
        @JsonProperty("next_page_token") @Nullable String nextPageToken) {}
