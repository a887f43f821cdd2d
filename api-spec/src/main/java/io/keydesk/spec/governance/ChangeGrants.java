package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Changes on any objects, of which all are made or none. */
public record ChangeGrants(
        List<GrantChangeRecord> changes,
        @JsonProperty("dry_run") @Nullable Boolean dryRun) {}
