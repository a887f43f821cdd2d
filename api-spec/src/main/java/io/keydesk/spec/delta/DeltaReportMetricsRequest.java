package io.keydesk.spec.delta;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

public record DeltaReportMetricsRequest(
        @JsonProperty("table-id") String tableId, @Nullable Object report) {}
