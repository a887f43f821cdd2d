package io.keydesk.change;

import io.keydesk.db.Transactions;
import java.time.Clock;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;

/**
 * Opens a {@link UnitOfWork}. No call to storage or STS belongs inside one, because its locks would be held during the
 * call.
 */
@Component
public class UnitsOfWork {
    private record OpenUnitOfWork(Actor actor, Instant now, ApplicationEventPublisher listeners) implements UnitOfWork {
        @Override
        public void emit(CatalogEvent event) {
            listeners.publishEvent(event);
        }

        @Override
        public void reachBeyondCatalogs() {
            Reach.current().goBeyondCatalogs();
        }

        @Override
        public void collidesWith(Predicate<Set<UUID>> check) {
            Reach.current().collisionChecks.add(check);
        }
    }

    private final CatalogWriteLock writeLock;
    private final LargeChanges largeChanges;
    private final CatalogLocks catalogLocks;
    private final CatalogQueue catalogQueue;
    private final Transactions transactions;
    private final ApplicationEventPublisher listeners;
    private final Clock clock;

    UnitsOfWork(
            CatalogWriteLock writeLock,
            LargeChanges largeChanges,
            CatalogLocks catalogLocks,
            CatalogQueue catalogQueue,
            Transactions transactions,
            ApplicationEventPublisher listeners,
            Clock clock) {
        this.writeLock = writeLock;
        this.largeChanges = largeChanges;
        this.catalogLocks = catalogLocks;
        this.catalogQueue = catalogQueue;
        this.transactions = transactions;
        this.listeners = listeners;
        this.clock = clock;
    }

    /**
     * Runs a change of names, owners, grants, principals or locations, while no other such change runs on any replica.
     *
     * @param change is rolled back and run again if it meets a locked row, so it must have no effect outside its transaction
     */
    public <R> R underWriteLock(Actor actor, Function<UnitOfWork, R> change) {
        return change(actor, ChangeSize.ORDINARY, null, work -> {
            work.reachBeyondCatalogs();
            return change.apply(work);
        });
    }

    /**
     * Does what {@link #underWriteLock} does, for a change that keeps within catalogs unless it calls
     * {@link UnitOfWork#reachBeyondCatalogs}.
     *
     * @param catalogId the catalog in which the change begins, or null if it begins in none
     */
    public <R> R change(Actor actor, ChangeSize size, @Nullable UUID catalogId, Function<UnitOfWork, R> change) {
        Function<Instant, R> inCatalog = now -> {
            if (catalogId != null) {
                catalogLocks.enter(catalogId);
            }
            return change.apply(new OpenUnitOfWork(actor, now, listeners));
        };
        if (size == ChangeSize.LARGE && catalogId != null) {
            return catalogQueue.runLarge(
                    catalogId,
                    () -> largeChanges
                            .tryAheadOfLock(catalogId, inCatalog)
                            .orElseGet(() -> writeLock.runLocked(inCatalog)));
        }
        return catalogQueue.run(
                catalogId,
                () -> size == ChangeSize.SMALL ? writeLock.runSharing(inCatalog) : writeLock.runLocked(inCatalog));
    }

    /** Runs work that locks its own rows and changes nothing that decides access, such as a table's commit. */
    public <R> R withoutWriteLock(Actor actor, Function<UnitOfWork, R> work) {
        return transactions.run(() -> work.apply(new OpenUnitOfWork(actor, clock.instant(), listeners)));
    }
}
