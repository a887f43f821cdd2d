package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Newest first. */
public record ListTrashResponse(
        List<TrashItem> items,
        @JsonProperty("next_page_token") @Nullable String nextPageToken) {}
