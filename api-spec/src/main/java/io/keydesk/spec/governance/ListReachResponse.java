package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** By type, and then in name order. */
public record ListReachResponse(
        List<SecurableAccess> securables,
        @JsonProperty("next_page_token") @Nullable String nextPageToken) {}
