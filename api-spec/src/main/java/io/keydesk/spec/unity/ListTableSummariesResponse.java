package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record ListTableSummariesResponse(
        List<TableSummary> tables,
        @JsonProperty("next_page_token") @Nullable String nextPageToken) {}
