package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An end that the caller may not see has no name, and a number that holds within this answer. */
public record LineageEdge(
        @Nullable String from,
        @Nullable String to,
        @JsonProperty("from_gap") @Nullable Integer fromGap,
        @JsonProperty("to_gap") @Nullable Integer toGap,
        @Nullable String job,
        @JsonProperty("last_seen") @Nullable String lastSeen,
        List<LineageColumn> columns) {}
