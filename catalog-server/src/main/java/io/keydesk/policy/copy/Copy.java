package io.keydesk.policy.copy;

import io.keydesk.core.StoragePath;
import io.keydesk.policy.filter.Reader;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A filtered copy, as it is stored.
 *
 * @param reader the first who asked for it
 * @param behind whether it needed work when its source was last looked at
 * @param built null before the first build
 * @param failure why the last attempt failed, or null if it did not
 * @param lease null if nobody has had one since the last attempt ended
 */
record Copy(
        UUID id,
        UUID tableId,
        StoragePath folder,
        Reader reader,
        Instant readAt,
        boolean behind,
        @Nullable Built built,
        @Nullable String failure,
        boolean deleting,
        @Nullable Lease lease) {
    /**
     * @param mark the source's version, as {@link SourceVersions} compares it
     * @param version the same for people
     * @param currentAt the last time at which that version is known to have been the source's latest
     */
    record Built(String mark, String version, Instant currentAt) {}

    /** @param holderId null while the server deletes the copy */
    record Lease(UUID id, @Nullable UUID holderId, Instant until) {}

    /** Returns where a worker writes under this lease. It lies beside the copy, so no reader's key opens it. */
    StoragePath scratchFolder(UUID leaseId) {
        return folder.parent().resolve(leaseId.toString());
    }

    /** Returns by how much the copy may lag behind its source, as far as that is known. */
    Duration lag(Instant now) {
        return built == null || !behind ? Duration.ZERO : Duration.between(built.currentAt(), now);
    }

    CopyState state(Instant now, Duration maxStaleness) {
        if (deleting) {
            return CopyState.DELETING;
        }
        if (failure != null) {
            return CopyState.FAILED;
        }
        if (built == null) {
            return lease != null && lease.until().isAfter(now) ? CopyState.BUILDING : CopyState.WAITING;
        }
        return !behind ? CopyState.CURRENT : lag(now).compareTo(maxStaleness) <= 0 ? CopyState.BEHIND : CopyState.STALE;
    }
}
