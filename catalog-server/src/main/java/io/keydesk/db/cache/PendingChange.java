package io.keydesk.db.cache;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * A transaction under the write lock that has not committed yet, with the tags of the cache entries that it makes stale. It may have
 * several parts, each for a request of its own.
 */
public final class PendingChange {
    /** A change with more tags than this evicts the whole cache, which keeps the rows of the change log small. */
    public static final int MAX_TAGS = 1000;

    final ChangeLog.Mark from;
    final ChangeLog.Mark to;

    private final boolean cacheWasCurrent;
    private final Set<UUID> staleTags = new HashSet<>();
    private boolean everythingIsStale;
    private boolean partHasWritten;

    /**
     * Begins a change that moves the catalog from one mark to the next.
     *
     * @param cacheWasCurrent whether the cache was at the mark {@code from} when the lock was taken
     */
    PendingChange(ChangeLog.Mark from, ChangeLog.Mark to, boolean cacheWasCurrent) {
        this.from = from;
        this.to = to;
        this.cacheWasCurrent = cacheWasCurrent;
    }

    /** Returns the change that the current request is making, and fails if the request does not hold the write lock. */
    public static PendingChange current() {
        return requireNonNull(
                RequestCacheState.current().change, "What is cached may change only under the write lock");
    }

    /** Runs the current request's part of the transaction. */
    public <R> R runAsPart(Supplier<R> part) {
        RequestCacheState request = RequestCacheState.current();
        PendingChange before = request.change;
        request.change = this;
        partHasWritten = false;
        try {
            return part.get();
        } finally {
            request.change = before;
        }
    }

    /** Marks a tag for eviction. Call it before anything reads what was changed, or that read could come from the cache. */
    public void markStale(UUID tag) {
        staleTags.add(tag);
        partHasWritten = true;
    }

    public void markEverythingStale() {
        everythingIsStale = true;
    }

    /**
     * Nobody else can write while the transaction holds the lock. So the cache is exact for a part until its first write, apart from the
     * tags that earlier parts have made stale.
     */
    boolean mayReadCache() {
        return cacheWasCurrent && !everythingIsStale && !partHasWritten;
    }

    boolean hasMadeStale(UUID tag) {
        return staleTags.contains(tag);
    }

    boolean hasMadeAnythingStale() {
        return !staleTags.isEmpty();
    }

    Eviction eviction() {
        return everythingIsStale || staleTags.size() > MAX_TAGS ? Eviction.EVERYTHING : new Eviction.Tags(staleTags);
    }
}
