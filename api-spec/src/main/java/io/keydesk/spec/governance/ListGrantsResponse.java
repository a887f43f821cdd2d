package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record ListGrantsResponse(
        List<GrantRecord> grants,
        @JsonProperty("next_page_token") @Nullable String nextPageToken) {}
