package io.keydesk.change;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Says how far one transaction of governance reaches: into the catalogs that it has locked, or beyond any catalog. */
final class Reach {

    /** Rolls back a change that began ahead of the write lock, so that it can run again under the lock. */
    static final class NeedsWriteLock extends RuntimeException {
        NeedsWriteLock() {
            super("The change needs the write lock from its start", null, false, false);
        }
    }

    final Set<UUID> lockedCatalogIds = new HashSet<>();

    /** Each is given the ids of objects that others have changed, and tells whether that concerns this change. */
    final List<Predicate<Set<UUID>>> collisionChecks = new ArrayList<>();

    private final boolean aheadOfLock;
    private boolean withinCatalogs = true;

    Reach(boolean aheadOfLock) {
        this.aheadOfLock = aheadOfLock;
    }

    /** Returns the reach of this thread's transaction, or empty if that is no change of governance. */
    static Optional<Reach> ifAny() {
        return Optional.ofNullable((Reach) TransactionSynchronizationManager.getResource(Reach.class));
    }

    static Reach current() {
        return ifAny().orElseThrow();
    }

    /** Makes this the reach of this thread's transaction while the work runs. */
    <R> R during(Supplier<R> work) {
        TransactionSynchronizationManager.bindResource(Reach.class, this);
        try {
            return work.get();
        } finally {
            TransactionSynchronizationManager.unbindResource(Reach.class);
        }
    }

    boolean isAheadOfLock() {
        return aheadOfLock;
    }

    boolean isWithinCatalogs() {
        return withinCatalogs;
    }

    void goBeyondCatalogs() {
        if (aheadOfLock) {
            throw new NeedsWriteLock();
        }
        withinCatalogs = false;
    }
}
