package io.keydesk.table.state;

import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.request.RequestScope;
import io.keydesk.request.TurnsByKey;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.hibernate.Timeouts;
import org.hibernate.jpa.SpecHints;
import org.springframework.stereotype.Component;

/**
 * Runs the work on one table one piece at a time, and lets its callers take turns. All waiting happens in memory, so a busy or
 * locked table takes neither the pool's connections nor the catalog's write lock from the other tables.
 *
 * <p>Work that cannot have its turn is refused with 429. Every Iceberg client knows that such a commit
 * changed nothing, while some take a 503 for an unknown outcome.
 */
@Component
public class TableQueue {
    private static final String BUSY = "Too many changes of this table are waiting.";

    private static final Duration MAX_WAIT_FOR_TURN = Duration.ofSeconds(10);
    private static final Duration MAX_WAIT_FOR_ROWS = Duration.ofSeconds(3);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(2);
    private static final Duration MAX_PAUSE = Duration.ofMillis(64);

    /** Rolls the transaction back, so that the wait for the rows can go on without it. */
    private static final class RowsLocked extends RuntimeException {
        RowsLocked() {
            super("A table's rows were locked outside of its turn", null, false, false);
        }
    }

    private final TurnsByKey turns = new TurnsByKey("The table", MAX_WAIT_FOR_TURN, BUSY);
    private final EntityManager entities;

    TableQueue(EntityManager entities) {
        this.entities = entities;
    }

    /**
     * Runs work when no other work on these tables runs on this server. Call it outside any transaction. Work that has
     * the turn already may call it again.
     *
     * @param work starts over after a pause whenever its call of {@link #lockRows} finds a row locked
     */
    public <R> R inTurn(Collection<UUID> tableIds, Supplier<R> work) {
        long arrived = System.nanoTime();
        List<UUID> taken = new ArrayList<>();
        try {
            // Turns are taken in the order of the ids, so that two transactions cannot wait for each other.
            for (UUID id : new TreeSet<>(tableIds)) {
                if (!turns.isHeldByThisThread(id)) {
                    takeTurn(id);
                    taken.add(id);
                }
            }
            if (!taken.isEmpty()) {
                RequestScope.ticket().dropIfClientHasGone();
            }
            return retryWhileRowsAreLocked(work, arrived + MAX_WAIT_FOR_ROWS.toNanos());
        } finally {
            taken.forEach(turns::end);
        }
    }

    /**
     * Locks the tables' rows for the current transaction, which must run inside {@link #inTurn}. It never waits for
     * another replica or a drop that holds one of them, so it cannot be part of a deadlock either.
     */
    public void lockRows(Collection<UUID> tableIds) {
        Set<UUID> ids = Set.copyOf(tableIds);
        lockAll("select t.tableId from TableStateRow t where t.tableId in :ids", ids);
        lockAll("select s.id from SecurableRow s where s.id in :ids", ids);
    }

    private void lockAll(String query, Set<UUID> ids) {
        List<UUID> locked = entities.createQuery(query, UUID.class)
                .setParameter("ids", ids)
                .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                .setHint(SpecHints.HINT_SPEC_LOCK_TIMEOUT, Timeouts.SKIP_LOCKED_MILLI)
                .getResultList();
        if (locked.size() < ids.size()) {
            throw new RowsLocked();
        }
    }

    private <R> R retryWhileRowsAreLocked(Supplier<R> work, long deadline) {
        long pause = FIRST_PAUSE.toNanos();
        while (true) {
            try {
                return work.get();
            } catch (RowsLocked e) {
                if (System.nanoTime() - deadline > 0) {
                    throw refusal("Another transaction keeps the table locked.");
                }
            }
            RequestScope.ticket()
                    .sleep(Duration.ofNanos(ThreadLocalRandom.current().nextLong(pause, 2 * pause)));
            pause = Math.min(2 * pause, MAX_PAUSE.toNanos());
        }
    }

    private void takeTurn(UUID id) {
        try {
            turns.take(id);
        } catch (Failure e) {
            throw e.code() == ErrorCode.UNAVAILABLE ? refusal(BUSY) : e;
        }
    }

    private static Failure refusal(String why) {
        return new Failure(ErrorCode.RESOURCE_EXHAUSTED, why + " Nothing was changed; try again.");
    }
}
