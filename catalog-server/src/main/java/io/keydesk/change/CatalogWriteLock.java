package io.keydesk.change;

import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.db.RowLocks;
import io.keydesk.db.Transactions;
import io.keydesk.db.cache.CacheValidator;
import io.keydesk.db.cache.PendingChange;
import io.keydesk.request.AdmissionTicket;
import io.keydesk.request.Bulkhead;
import io.keydesk.request.FairSemaphore;
import io.keydesk.request.RequestScope;
import io.keydesk.request.SharedResource;
import jakarta.persistence.EntityManager;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/**
 * Puts all governance changes, on every replica, in one order. The lock is that of the {@link EpochStore}'s row, which a transaction takes
 * first and holds until it ends. Other packages reach it through {@link UnitsOfWork}.
 *
 * <p>Three guarantees follow. No other change can come between a check and the write that depends on it. Each transaction raises the epoch
 * by exactly one, which is how {@link CacheValidator} finds out what a cache has missed. And each change has a time of its own, later than
 * that of any change that it could see, so that a time identifies a change, and history can be read as of any moment.
 *
 * <p>The price is that changes take turns. To keep a turn short, small changes that are waiting together share one transaction: the thread
 * that has the lock runs them one after another, and commits once. If any of them fails, all are rolled back and each tries again alone, so
 * no caller is told of another's failure. {@link LargeChanges} take their turn only to commit. Reads and the commits of tables do not take
 * this lock.
 */
@Component
class CatalogWriteLock {
    /** A change that keeps meeting locked rows fails after this time. */
    private static final Duration MAX_RETRY_TIME = Duration.ofSeconds(10);

    /** This is longer, because a large change that has to run under the lock can hold it for a long time. */
    private static final Duration MAX_WAIT_IN_QUEUE = Duration.ofSeconds(25);

    /** A change that has met a locked row leaves the lock to the others for this long. */
    private static final Duration BACK_OFF = Duration.ofMillis(400);

    /** A transaction takes no further change after this time, since those that it has are waiting for their commit. */
    private static final Duration MAX_TIME_TO_SHARE = Duration.ofMillis(25);

    /** Writers queue here and not at the row, so that they do not take every connection from the readers. */
    private final FairSemaphore queue = newQueue(1, 0);

    /** These changes are in the queue, and may share a transaction. */
    private final Map<AdmissionTicket, QueuedChange<?>> willingToShare = new ConcurrentHashMap<>();

    private final EntityManager entities;
    private final Transactions transactions;
    private final Bulkhead bulkhead = new Bulkhead("The queue of changes", SharedResource.WRITE_LOCK);
    private final EpochStore epochs;
    private final CacheValidator cacheValidator;

    CatalogWriteLock(
            EntityManager entities, Transactions transactions, EpochStore epochs, CacheValidator cacheValidator) {
        this.entities = entities;
        this.transactions = transactions;
        this.epochs = epochs;
        this.cacheValidator = cacheValidator;
    }

    /** Makes a queue from which this many changes go on at once, and as many more as the reserve for callers within their share. */
    static FairSemaphore newQueue(int places, int reserve) {
        return new FairSemaphore(
                SharedResource.WRITE_LOCK,
                places,
                reserve,
                MAX_WAIT_IN_QUEUE,
                "Too many changes are waiting. Nothing was changed; try again.");
    }

    /**
     * Runs one change in a transaction of its own, and gives it a time that no other change has.
     *
     * <p>A change that meets a locked row does not wait for it with the write lock held: it is rolled back, and runs
     * again later. So it must have no effect outside its transaction.
     */
    <R> R runLocked(Function<Instant, R> change) {
        return bulkhead.call(() -> runAlone(change));
    }

    /** Does what {@link #runLocked} does, but perhaps on another request's thread, and in one transaction with other changes. */
    <R> R runSharing(Function<Instant, R> change) {
        return bulkhead.call(() -> attempt(new QueuedChange<>(change, true)).orElseGet(() -> runAlone(change)));
    }

    private <R> R runAlone(Function<Instant, R> change) {
        long deadline = System.nanoTime() + MAX_RETRY_TIME.toNanos();
        while (true) {
            QueuedChange<R> queued = new QueuedChange<>(change, false);
            Optional<R> result = attempt(queued);
            if (result.isPresent()) {
                return result.get();
            }
            if (System.nanoTime() - deadline > 0) {
                throw new Failure(
                        ErrorCode.UNAVAILABLE,
                        "Another transaction has locked a row in the database that this change needs."
                                + " Nothing was changed; try again.",
                        queued.rolledBackBy);
            }
            RequestScope.ticket().sleep(BACK_OFF);
        }
    }

    /** Returns empty if the change was rolled back because of a locked row, or together with other changes. */
    private <R> Optional<R> attempt(QueuedChange<R> change) {
        if (change.mayShare) {
            willingToShare.put(change.ticket, change);
        }
        try {
            if (queue.acquireUnlessTakenAlong(1)) {
                holdLockFor(change);
            }
            return change.awaitOutcome();
        } finally {
            willingToShare.remove(change.ticket);
        }
    }

    /** Runs this thread's own change and any that it can take along, and gives each of them its outcome. */
    private void holdLockFor(QueuedChange<?> own) {
        List<QueuedChange<?>> changes = new ArrayList<>(List.of(own));
        own.ticket.setHoldsWriteLock(true);
        try {
            commit(changes);
            changes.forEach(QueuedChange::succeed);
        } catch (RuntimeException e) {
            if (Transactions.mayHaveCommitted(e) || (changes.size() == 1 && !RowLocks.isLockFailure(e))) {
                changes.forEach(change -> change.fail(e));
            }
            own.rolledBackBy = e;
        } catch (Error e) {
            // It may have struck after the commit, so no change may run again.
            changes.forEach(change -> change.fail(Transactions.stateUnknown(e)));
            throw e;
        } finally {
            changes.forEach(QueuedChange::sendBack);
            endTurnIfHeld();
        }
    }

    private void commit(List<QueuedChange<?>> changes) {
        boolean committed = false;
        try {
            transactions.run(() -> {
                EpochStore.Epoch last = epochs.lock();
                // Only now has the wait ended, since another replica may have had the row.
                RequestScope.ticket().dropIfClientHasGone();
                Reach reach = new Reach(/* aheadOfLock= */ false);
                return reach.during(() -> RowLocks.withShortWaits(entities, () -> applyAfter(last, reach, changes)));
            });
            committed = true;
        } finally {
            cacheValidator.endChange(committed);
        }
    }

    /** Applies the first change, adds and applies those that it takes along, and returns the epoch that they lead to. */
    private EpochStore.Epoch applyAfter(EpochStore.Epoch last, Reach reach, List<QueuedChange<?>> changes) {
        PendingChange pending = cacheValidator.beginChange(last.mark());
        long sharingEnds = System.nanoTime() + MAX_TIME_TO_SHARE.toNanos();
        Instant now = last.lastChangeAt();
        for (int index = 0; index < changes.size(); index++) {
            QueuedChange<?> change = changes.get(index);
            now = epochs.timeAfter(now, /* aheadOfLock= */ false);
            change.run(now, pending);
            // The next change must find this one's rows, also with plain SQL.
            entities.flush();
            entities.clear();
            if (change.mayShare && System.nanoTime() - sharingEnds < 0) {
                takeAlongNext(changes);
            }
        }
        return epochs.advance(last, pending, reach, now);
    }

    private void takeAlongNext(List<QueuedChange<?>> changes) {
        queue.takeAlong(willingToShare::containsKey).map(willingToShare::get).ifPresent(next -> {
            // It is listed first, so that it gets an outcome whatever happens.
            changes.add(next);
            if (!next.joinAnother()) {
                changes.remove(next);
            }
        });
    }

    /** Waits in the queue for a change whose transaction is open already, and which will lock the row itself. */
    void takeTurn() {
        queue.acquire(1);
        RequestScope.ticket().setHoldsWriteLock(true);
    }

    void endTurnIfHeld() {
        if (queue.isHeldByThisThread()) {
            RequestScope.ticket().setHoldsWriteLock(false);
            queue.release(1);
        }
    }
}
