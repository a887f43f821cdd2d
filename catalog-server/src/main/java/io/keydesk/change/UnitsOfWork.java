package io.keydesk.change;

import io.keydesk.db.Transactions;
import java.time.Clock;
import java.time.Instant;
import java.util.function.Function;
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
    }

    private final CatalogWriteLock writeLock;
    private final Transactions transactions;
    private final ApplicationEventPublisher listeners;
    private final Clock clock;

    UnitsOfWork(
            CatalogWriteLock writeLock, Transactions transactions, ApplicationEventPublisher listeners, Clock clock) {
        this.writeLock = writeLock;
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
        return writeLock.runLocked(now -> change.apply(new OpenUnitOfWork(actor, now, listeners)));
    }

    /**
     * Does what {@link #underWriteLock} does for a change that takes a few milliseconds, and lets it share a transaction with others of its
     * kind. It may then run on another thread, where it finds its {@code RequestScope} and no other thread-local variable.
     */
    public <R> R sharingWriteLock(Actor actor, Function<UnitOfWork, R> change) {
        return writeLock.runSharing(now -> change.apply(new OpenUnitOfWork(actor, now, listeners)));
    }

    /** Runs work that locks its own rows and changes nothing that decides access, such as a table's commit. */
    public <R> R withoutWriteLock(Actor actor, Function<UnitOfWork, R> work) {
        return transactions.run(() -> work.apply(new OpenUnitOfWork(actor, clock.instant(), listeners)));
    }
}
