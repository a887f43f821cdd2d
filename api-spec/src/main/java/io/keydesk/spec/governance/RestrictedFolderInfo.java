package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** The folder of a table that was dropped under these policies. */
public record RestrictedFolderInfo(
        long id,
        String url,
        String table,
        List<String> policies,
        @JsonProperty("dropped_at") String droppedAt) {}
