package io.keydesk.change;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.request.RequestScope;
import io.keydesk.request.TurnsByKey;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Lets changes wait for a catalog that a large change has locked. They wait in memory, with neither a connection nor the write lock. */
@Component
class CatalogQueue {

    private static final String BUSY = "A large change of this catalog is under way. Nothing was changed; try again.";
    private static final Duration MAX_WAIT = Duration.ofSeconds(25);

    /** Nothing tells this replica when another's large change ends, so the first in the queue asks this often. */
    private static final Duration PAUSE = Duration.ofMillis(100);

    private final TurnsByKey turns = new TurnsByKey("The catalog", MAX_WAIT, BUSY);

    /** This has a catalog's id once for each of its large changes that runs or waits on this replica. */
    private final Multiset<UUID> withLargeChanges = ConcurrentHashMultiset.create();

    /**
     * Runs a change at once, unless its catalog is known to be locked. If it finds one locked after all, it runs again in its turn.
     *
     * @param catalogId null if the change is not known to be in any
     */
    <R> R run(@Nullable UUID catalogId, Supplier<R> change) {
        return runFrom(catalogId != null && withLargeChanges.contains(catalogId) ? catalogId : null, change);
    }

    <R> R runLarge(UUID catalogId, Supplier<R> change) {
        withLargeChanges.add(catalogId);
        try {
            return runFrom(catalogId, change);
        } finally {
            withLargeChanges.remove(catalogId);
        }
    }

    /** A change has one turn at a time, so two cannot wait for each other. */
    private <R> R runFrom(@Nullable UUID firstQueue, Supplier<R> change) {
        long deadline = System.nanoTime() + MAX_WAIT.toNanos();
        UUID queue = firstQueue;
        while (true) {
            try {
                return queue == null ? change.get() : runInTurn(queue, change, deadline);
            } catch (CatalogLocks.CatalogBusy busy) {
                if (System.nanoTime() - deadline > 0) {
                    throw new Failure(ErrorCode.UNAVAILABLE, BUSY);
                }
                queue = busy.catalogId;
            }
        }
    }

    private <R> R runInTurn(UUID catalogId, Supplier<R> change, long deadline) {
        turns.take(catalogId);
        try {
            while (true) {
                try {
                    return change.get();
                } catch (CatalogLocks.CatalogBusy busy) {
                    if (!busy.catalogId.equals(catalogId) || System.nanoTime() - deadline > 0) {
                        throw busy;
                    }
                }
                RequestScope.ticket().sleep(PAUSE);
            }
        } finally {
            turns.end(catalogId);
        }
    }
}
