package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** In name order. */
public record ListAccessResponse(
        List<PrincipalAccess> principals,
        @JsonProperty("next_page_token") @Nullable String nextPageToken) {}
