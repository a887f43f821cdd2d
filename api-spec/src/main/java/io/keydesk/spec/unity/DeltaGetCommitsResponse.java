package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

public record DeltaGetCommitsResponse(
        List<DeltaCommitInfo> commits,
        @JsonProperty("latest_table_version") long latestTableVersion) {}
