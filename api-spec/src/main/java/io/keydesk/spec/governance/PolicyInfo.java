package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One version of a policy. Only the answer to a PUT has the last four fields: whether the policy is another than before, whether the
 * caller may set it, and the keys for tables' own folders that restricted principals still hold, of which up to 1,000 are listed.
 */
public record PolicyInfo(
        String name,
        @JsonProperty("securable_type") String securableType,
        String securable,
        List<String> to,
        List<String> except,
        @JsonProperty("table_tag") @Nullable String tableTag,
        @JsonProperty("row_filter") @Nullable String rowFilter,
        @Nullable String mask,
        List<String> columns,
        @JsonProperty("column_tag") @Nullable String columnTag,
        @Nullable String comment,
        @JsonProperty("set_by") String setBy,
        @JsonProperty("set_at") String setAt,
        @JsonProperty("ended_by") @Nullable String endedBy,
        @JsonProperty("ended_at") @Nullable String endedAt,
        @Nullable Boolean changed,
        @Nullable Boolean allowed,
        @JsonProperty("live_keys") @Nullable List<KeyRecord> liveKeys,
        @JsonProperty("keys_valid_until") @Nullable String keysValidUntil) {}
