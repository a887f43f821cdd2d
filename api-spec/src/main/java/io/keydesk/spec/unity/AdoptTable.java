package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A catalog-managed Delta table of another catalog, all of whose commits are published. */
public record AdoptTable(
        CreateTable table,
        @JsonProperty("table_id") String tableId,
        @JsonProperty("latest_version") Long latestVersion) {}
