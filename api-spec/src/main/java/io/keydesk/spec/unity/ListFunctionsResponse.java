package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record ListFunctionsResponse(
        List<FunctionInfo> functions,
        @JsonProperty("next_page_token") @Nullable String nextPageToken) {}
