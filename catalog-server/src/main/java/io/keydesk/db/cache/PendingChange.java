package io.keydesk.db.cache;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/**
 * A transaction of governance that has not committed yet, with the tags of the cache entries that it makes stale. It may have
 * several parts, each for a request of its own.
 */
public final class PendingChange {
    /** A change with more tags than this evicts the whole cache, which keeps the rows of the change log small. */
    public static final int MAX_TAGS = 1000;

    /** The change moves the catalog from one mark to the next. Both are known once it has the write lock. */
    ChangeLog.Mark from = ChangeLog.Mark.NONE;

    ChangeLog.Mark to = ChangeLog.Mark.NONE;

    private final boolean cacheWasCurrent;
    private final boolean aheadOfLock;
    private final Set<UUID> staleTags = new HashSet<>();
    private boolean everythingIsStale;
    private boolean partHasWritten;

    /** @param cacheWasCurrent whether the cache reflected every earlier change when this one had its lock */
    PendingChange(boolean cacheWasCurrent, boolean aheadOfLock) {
        this.cacheWasCurrent = cacheWasCurrent;
        this.aheadOfLock = aheadOfLock;
    }

    /** Gives the change its place in history, which is right after this mark. The request must hold the write lock. */
    public ChangeLog.Mark follow(ChangeLog.Mark last) {
        from = last;
        to = new ChangeLog.Mark(last.epoch() + 1, ThreadLocalRandom.current().nextLong());
        return to;
    }

    /** Returns the change that the current request is making, and fails if it is making none. */
    public static PendingChange current() {
        return requireNonNull(
                RequestCacheState.current().change, "What is cached may change only in a change of governance");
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
     * Nobody else can write what the transaction has locked. So the cache is exact for a part until its first write, apart from the
     * tags that earlier parts have made stale.
     */
    boolean mayReadCache() {
        return cacheWasCurrent && !everythingIsStale && !partHasWritten;
    }

    /** Others commit while a change works ahead of the write lock, and Hibernate may still give it rows as they were before. */
    boolean mayFillCache() {
        return !aheadOfLock;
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
