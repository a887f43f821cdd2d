package io.keydesk.domain;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One scan of a catalog or schema. */
public record Reconciliation(
        UUID id,
        UUID withinId,
        State state,
        @Nullable String failure,
        Stamp started,
        long tablesScanned,
        long bytesReclaimed) {
    /** The names are stored. */
    public enum State {
        RUNNING,
        DONE,
        FAILED
    }

    /** @param settled an apply has dealt with it */
    public record Item(long id, Finding finding, @Nullable String outcome, boolean settled) {}
}
