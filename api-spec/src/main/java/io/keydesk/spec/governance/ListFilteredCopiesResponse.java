package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record ListFilteredCopiesResponse(
        List<FilteredCopyInfo> copies,
        @JsonProperty("next_page_token") @Nullable String nextPageToken) {}
