package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scan, and one page of its findings. */
public record ReconciliationInfo(
        String id,
        String within,
        String state,
        @Nullable String error,
        @JsonProperty("started_by") String startedBy,
        @JsonProperty("started_at") String startedAt,
        @JsonProperty("tables_scanned") long tablesScanned,
        List<FindingRecord> findings,
        @JsonProperty("bytes_reclaimed") long bytesReclaimed,
        @JsonProperty("next_page_token") @Nullable String nextPageToken) {}
