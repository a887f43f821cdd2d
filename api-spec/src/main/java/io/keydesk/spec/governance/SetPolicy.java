package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row filter, a column mask or both. {@code name} must be the one in the path, if it is given. */
@NoUnknownFields
public record SetPolicy(
        @Nullable String name,
        @Nullable List<String> to,
        @Nullable List<String> except,
        @JsonProperty("table_tag") @Nullable String tableTag,
        @JsonProperty("row_filter") @Nullable String rowFilter,
        @Nullable String mask,
        @Nullable List<String> columns,
        @JsonProperty("column_tag") @Nullable String columnTag,
        @Nullable String comment,
        @JsonProperty("dry_run") @Nullable Boolean dryRun) {}
