package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Best match first. */
public record SearchResponse(
        List<SearchResult> results,
        @JsonProperty("next_page_token") @Nullable String nextPageToken) {}
