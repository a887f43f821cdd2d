package io.keydesk.change;

import io.keydesk.core.Failure;
import io.keydesk.db.ConnectionPool;
import io.keydesk.db.RowLocks;
import io.keydesk.db.Transactions;
import io.keydesk.db.cache.CacheValidator;
import io.keydesk.db.cache.ChangeLog;
import io.keydesk.db.cache.PendingChange;
import io.keydesk.request.Bulkhead;
import io.keydesk.request.FairSemaphore;
import io.keydesk.request.RequestScope;
import io.keydesk.request.SharedResource;
import jakarta.persistence.EntityManager;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Runs a change that may take seconds, such as the drop of a schema, so that it holds up no other catalog. The change locks its own
 * catalog, does its work ahead of the {@link CatalogWriteLock}, and takes that only to commit.
 *
 * <p>Before it commits, it reads what has committed since it began. A change in another catalog does not concern it, unless one of its
 * {@linkplain UnitOfWork#collidesWith checks} says so. Any other change might, as one of a group does. The work is then rolled back, and
 * done again under the write lock. So the outcome is always one that the changes could have had one after another.
 */
@Component
class LargeChanges {

    private static final Logger LOG = LoggerFactory.getLogger(LargeChanges.class);
    private static final int CONNECTIONS_FOR_EACH_PLACE = 4;

    private final CatalogWriteLock writeLock;
    private final CatalogLocks catalogLocks;
    private final EntityManager entities;
    private final Transactions transactions;
    private final EpochStore epochs;
    private final ChangeLog changeLog;
    private final CacheValidator cacheValidator;
    private final Bulkhead bulkhead = new Bulkhead("The queue of large changes", SharedResource.WRITE_LOCK);

    /** Each keeps its connection while it waits for the write lock, so only a few may work at once. */
    private final FairSemaphore places;

    LargeChanges(
            CatalogWriteLock writeLock,
            CatalogLocks catalogLocks,
            EntityManager entities,
            Transactions transactions,
            EpochStore epochs,
            ChangeLog changeLog,
            CacheValidator cacheValidator,
            ConnectionPool pool) {
        this.writeLock = writeLock;
        this.catalogLocks = catalogLocks;
        this.entities = entities;
        this.transactions = transactions;
        this.epochs = epochs;
        this.changeLog = changeLog;
        this.cacheValidator = cacheValidator;
        int count = Math.max(1, pool.getMaximumPoolSize() / CONNECTIONS_FOR_EACH_PLACE);
        this.places = CatalogWriteLock.newQueue(count, /* reserve= */ count / 2);
    }

    /** Returns empty if the change was rolled back, and must run under the write lock from its start. */
    <R> Optional<R> tryAheadOfLock(UUID catalogId, Function<Instant, R> change) {
        return bulkhead.call(() -> {
            places.acquire(1);
            try {
                return attempt(catalogId, change);
            } finally {
                places.release(1);
            }
        });
    }

    private <R> Optional<R> attempt(UUID catalogId, Function<Instant, R> change) {
        boolean committed = false;
        try {
            Reach reach = new Reach(/* aheadOfLock= */ true);
            R result = transactions.run(() -> reach.during(() -> workAndFinish(reach, catalogId, change)));
            committed = true;
            RequestScope.ticket().mustFinish();
            return Optional.of(result);
        } catch (Failure answer) {
            throw answer;
        } catch (RuntimeException e) {
            // The cause may be another change that it saw half of. Any other will strike again under the lock.
            LOG.debug(
                    "A large change runs again under the write lock: {}",
                    e.getClass().getName());
            return Optional.empty();
        } finally {
            cacheValidator.endChange(committed);
            writeLock.endTurnIfHeld();
        }
    }

    private <R> R workAndFinish(Reach reach, UUID catalogId, Function<Instant, R> change) {
        catalogLocks.await(reach, catalogId);
        RequestScope.ticket().dropIfClientHasGone();
        EpochStore.Epoch start = epochs.read();
        Instant now = epochs.timeAfter(start.lastChangeAt(), /* aheadOfLock= */ true);
        PendingChange pending = cacheValidator.beginChangeAheadOfLock();
        R result = change.apply(now);
        entities.flush();

        writeLock.takeTurn();
        EpochStore.Epoch last = epochs.lock();
        if (!last.mark().equals(start.mark()) && isOvertaken(reach, start.mark(), last.mark(), now)) {
            throw new Reach.NeedsWriteLock();
        }
        RowLocks.withShortWaits(entities, () -> epochs.advance(last, pending, reach, now));
        return result;
    }

    private boolean isOvertaken(Reach reach, ChangeLog.Mark start, ChangeLog.Mark last, Instant now) {
        if (!changeLog.allKeptWithinCatalogs(start, last, now)) {
            return true;
        }
        return !reach.collisionChecks.isEmpty()
                && changeLog
                        .staleBetween(start, last)
                        .map(changedIds -> reach.collisionChecks.stream().anyMatch(check -> check.test(changedIds)))
                        .orElse(true);
    }
}
