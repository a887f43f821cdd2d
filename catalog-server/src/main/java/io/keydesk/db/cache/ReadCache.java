package io.keydesk.db.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.keydesk.settings.Settings;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Keeps what was read from the database, so that a warm request costs one statement.
 *
 * <p>A value is stored under a <em>tag</em> and a <em>slot</em>. The tag says what the value depends on, and is the
 * unit of eviction: it is the id of an object or a principal, or one of {@link CacheTags}. The slot tells the values of
 * one tag apart, such as an object's row and its grants. Nothing expires. A change marks tags as stale, and
 * {@link CacheValidator} evicts them on each replica before that replica's next request goes on. A request that was not
 * validated reads the database.
 *
 * <p>A slow read must not put back what an eviction has just removed, or a revoked grant would live on. So a reader
 * takes its tag's entry before it reads the database, and stores its result in that entry. An eviction throws the entry
 * away, so a read that raced one ends in an entry that no later request can find.
 *
 * <p>{@link #put} and {@link #remember} store values without a tag. No change evicts those, so their readers must check
 * them.
 */
@Component
public class ReadCache {
    private static final int OVERHEAD_BYTES = 200;
    private static final long SLOT_OVERHEAD_BYTES = 50;
    private static final int NAME_HINT_BYTES = 150;

    /** One tag may fill a quarter of the cache, but never more than this, which keeps its weight within an int. */
    private static final int MAX_BYTES_PER_TAG = 1 << 28;

    /**
     * A value with the weight that it adds to the cache.
     *
     * @param bytes a rough size in memory
     */
    public record Weighed<V>(V value, int bytes) {}

    /** Holds all values of one tag, by their slots. */
    private static final class TagEntry {
        final Map<Object, Object> slots = new ConcurrentHashMap<>(2);
        final AtomicInteger bytes = new AtomicInteger(OVERHEAD_BYTES);
    }

    /** Maps each tag to its {@link TagEntry}, and each untagged key to its {@link Weighed} value. */
    private final Cache<Object, Object> entries;

    private final long maxBytes;
    private final AtomicLong evictions = new AtomicLong();
    private final Counter hits;
    private final Counter misses;

    ReadCache(Settings settings, MeterRegistry metrics) {
        this.maxBytes = settings.cacheBytes();
        this.entries = Caffeine.newBuilder()
                .maximumWeight(maxBytes)
                .executor(Runnable::run)
                .weigher(ReadCache::weigh)
                .build();
        this.hits = metrics.counter("keydesk.cache.requests", "result", "hit");
        this.misses = metrics.counter("keydesk.cache.requests", "result", "miss");
    }

    /**
     * Tells whether the current request may use the cache. In a transaction, only a change of governance that
     * has not written yet may: the cache must neither hide a transaction's writes from it, nor keep what might be
     * rolled back.
     */
    public boolean isOpen() {
        RequestCacheState request = RequestCacheState.current();
        if (!request.validated || maxBytes == 0) {
            return false;
        }
        return !TransactionSynchronizationManager.isActualTransactionActive()
                || (request.change != null && request.change.mayReadCache());
    }

    /** Returns the cached value, or reads and caches it. While the cache is not open, it only reads. */
    public <V> V get(UUID tag, Object slot, Supplier<Weighed<V>> read) {
        return this.<V>find(tag, slot, () -> Optional.of(read.get())).orElseThrow();
    }

    /** Does what {@link #get} does, for a value that may not exist. The absence of a value is not cached. */
    public <V> Optional<V> find(UUID tag, Object slot, Supplier<Optional<Weighed<V>>> read) {
        if (!isOpen()) {
            return read.get().map(Weighed::value);
        }
        TagEntry tagEntry = entryOf(tag);
        V known = cast(tagEntry.slots.get(slot));
        if (known != null) {
            hits.increment();
            return Optional.of(known);
        }
        misses.increment();
        return read.get().map(found -> store(tag, tagEntry, slot, found));
    }

    /**
     * Returns the value in one slot of many tags. Unlike {@link #get}, it must be called only while the cache
     * {@link #isOpen}.
     *
     * @param read is given all tags that are missing at once, and returns a function that gives the value of each
     */
    public <V> Map<UUID, V> getAll(
            Collection<UUID> tags, Object slot, Function<Set<UUID>, Function<UUID, Weighed<V>>> read) {
        Map<UUID, V> found = new HashMap<>(2 * tags.size());
        Map<UUID, TagEntry> missing = new HashMap<>();
        for (UUID tag : tags) {
            TagEntry tagEntry = entryOf(tag);
            V known = cast(tagEntry.slots.get(slot));
            if (known == null) {
                missing.put(tag, tagEntry);
            } else {
                found.put(tag, known);
            }
        }
        hits.increment(found.size());
        if (!missing.isEmpty()) {
            misses.increment(missing.size());
            Function<UUID, Weighed<V>> fresh = read.apply(missing.keySet());
            missing.forEach((tag, tagEntry) -> found.put(tag, store(tag, tagEntry, slot, fresh.apply(tag))));
        }
        return found;
    }

    /**
     * Returns a number that rises at the start and at the end of every eviction. What was worked out from the cache is current for as long
     * as the number stays what it was beforehand.
     */
    public long evictions() {
        return evictions.get();
    }

    /**
     * Caches the result of a read that learns its tag only from that result, such as a look-up by name. Nothing is
     * cached if any eviction happened meanwhile, because the result may be older than that eviction.
     *
     * @param evictionsBefore what {@link #evictions} returned before the read
     */
    public void fill(long evictionsBefore, UUID tag, Object slot, Weighed<?> found) {
        if (isOpen()) {
            TagEntry tagEntry = entryOf(tag);
            if (evictions.get() == evictionsBefore) {
                store(tag, tagEntry, slot, found);
            }
        }
    }

    /** Stores a value without a tag. No change evicts it, so its reader must check that it is still current. */
    public void put(Object key, Weighed<?> value) {
        if (isOpen() && mayFill() && !followsUncommittedWrites()) {
            entries.put(key, value);
        }
    }

    /** Returns what {@link #put} stored under this key, which may be stale. */
    public <V> Optional<V> peek(Object key) {
        return followsUncommittedWrites() ? Optional.empty() : untagged(key);
    }

    private static boolean mayFill() {
        PendingChange change = RequestCacheState.current().change;
        return change == null || change.mayFillCache();
    }

    /** Nothing says what a value without a tag depends on, so any write earlier in the transaction may have changed it. */
    private static boolean followsUncommittedWrites() {
        PendingChange change = RequestCacheState.current().change;
        return change != null && change.hasMadeAnythingStale();
    }

    private <V> Optional<V> untagged(Object key) {
        return Optional.ofNullable((Weighed<?>) entries.getIfPresent(key)).map(entry -> cast(entry.value()));
    }

    /** Stores the id that a name has now, as a hint for {@link #guess}. */
    public void remember(Object name, UUID id) {
        put(name, new Weighed<>(id, NAME_HINT_BYTES));
    }

    /** Returns the id that a name had lately. The caller must load that id, and check that it still has the name. */
    public Optional<UUID> guess(Object name) {
        return TransactionSynchronizationManager.isActualTransactionActive() && !isOpen()
                ? Optional.empty()
                : untagged(name);
    }

    void evict(Eviction eviction) {
        evictions.incrementAndGet();
        if (eviction instanceof Eviction.Tags stale) {
            entries.invalidateAll(stale.tags());
        } else {
            entries.invalidateAll();
        }
        evictions.incrementAndGet();
    }

    /** A tag that the running transaction has made stale gets an empty entry outside the cache, which nobody else can find. */
    private TagEntry entryOf(UUID tag) {
        PendingChange change = RequestCacheState.current().change;
        if (change != null && change.hasMadeStale(tag)) {
            return new TagEntry();
        }
        return (TagEntry) entries.get(tag, absent -> new TagEntry());
    }

    private <V> V store(UUID tag, TagEntry tagEntry, Object slot, Weighed<V> found) {
        if (mayFill() && tagEntry.slots.putIfAbsent(slot, found.value()) == null) {
            long quarterOfCache = maxBytes / 4;
            int tagBytes =
                    tagEntry.bytes.addAndGet((int) Math.min(found.bytes() + SLOT_OVERHEAD_BYTES, quarterOfCache));
            if (tagBytes > Math.min(quarterOfCache, MAX_BYTES_PER_TAG)) {
                // One tag must not crowd out all others.
                entries.asMap().remove(tag, tagEntry);
            } else {
                // Replacing an entry with itself makes Caffeine weigh it again. An entry that was evicted stays out.
                entries.asMap().replace(tag, tagEntry, tagEntry);
            }
        }
        return found.value();
    }

    private static int weigh(Object key, Object entry) {
        return entry instanceof TagEntry tagEntry
                ? tagEntry.bytes.get()
                : OVERHEAD_BYTES + ((Weighed<?>) entry).bytes();
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private static <V> @Nullable V cast(@Nullable Object value) {
        return (V) value;
    }
}
