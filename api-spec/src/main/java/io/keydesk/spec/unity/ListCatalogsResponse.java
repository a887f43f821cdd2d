package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record ListCatalogsResponse(
        List<CatalogInfo> catalogs,
        @JsonProperty("next_page_token") @Nullable String nextPageToken) {}
