package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A filtered copy. Everyone for whom the policies give the same result as for {@code first_reader} shares it. */
public record FilteredCopyInfo(
        String id,
        String table,
        String url,
        String state,
        @JsonProperty("first_reader") String firstReader,
        @JsonProperty("restricted_by") List<RestrictingPolicy> restrictedBy,
        @JsonProperty("source_version") @Nullable String sourceVersion,
        @JsonProperty("current_at") @Nullable String currentAt,
        @JsonProperty("lag_seconds") long lagSeconds,
        long bytes,
        @JsonProperty("last_read") String lastRead,
        @Nullable String failure) {}
