package io.keydesk.search;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.keydesk.core.Kind;
import io.keydesk.db.cache.CacheValidator;
import io.keydesk.request.Bulkhead;
import io.keydesk.settings.Settings;
import java.util.HashSet;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Finds the objects that may match a query. A {@link SignatureFile} of all objects says where to look, and the words themselves come
 * from a cache or the database. The first search builds the file, and each later one adds what has changed since.
 */
@Component
class SearchIndex {
    private static final Logger LOG = LoggerFactory.getLogger(SearchIndex.class);
    private static final int ENTRIES_PER_LOG_LINE = 100_000;
    private static final long BEFORE_ANY_VERSION = -1;
    private static final int ITEM_OVERHEAD_BYTES = 250;
    private static final int CACHE_SHARE_DIVISOR = 4;
    private static final int MAX_IDS_PER_READ = 2000;

    /** The file is built afresh once it has twice the entries that it began with, and this many more. */
    private static final int SPARE_ENTRIES = 100_000;

    /**
     * The searchable words of one object. All text is folded, and a text that the object lacks is empty.
     *
     * @param columns each column's name between two line feeds
     */
    record Item(
            UUID id, UUID parentId, Kind kind, String name, String comment, String columns, String tags, String owner) {
        int bytes() {
            return ITEM_OVERHEAD_BYTES + name.length() + comment.length() + columns.length() + tags.length();
        }
    }

    /** Collects the best matches. */
    interface Collector {
        /** Tells whether an object of this rank and name could still be among them. */
        boolean couldUse(int rank, String name);

        /** May be given an object twice, and objects that do not match. */
        void offer(Item item);
    }

    /** After a failover the same version can stand for other changes, so a version counts only with its generation. */
    private record Position(long generation, long version) {}

    private final SearchTextReader reader;
    private final SearchClock clock;
    private final CacheValidator cacheValidator;
    private final Bulkhead bulkhead = new Bulkhead("Search");

    /**
     * Searches share this lock, and a change of the fields below takes it alone. So no search can put back words that a change
     * has replaced.
     */
    private final ReadWriteLock lock = new ReentrantReadWriteLock();

    /** An object that is dropped or purged is empty here. */
    private final Cache<UUID, Optional<Item>> items;

    private SignatureFile signatures = new SignatureFile();
    private int firstEntries;
    private SearchTextReader.@Nullable Row lastRead;
    private volatile Position position = new Position(0, BEFORE_ANY_VERSION);

    SearchIndex(SearchTextReader reader, SearchClock clock, CacheValidator cacheValidator, Settings settings) {
        this.clock = clock;
        this.reader = reader;
        this.cacheValidator = cacheValidator;
        this.items = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(settings.cacheBytes() / CACHE_SHARE_DIVISOR)
                .<UUID, Optional<Item>>weigher(
                        (id, item) -> item.map(Item::bytes).orElse(ITEM_OVERHEAD_BYTES))
                .build();
    }

    /**
     * Offers every object that was there when this was called, unless it cannot match or the collector could not use it.
     *
     * @param parentId null to look everywhere
     */
    void search(SearchTerms terms, @Nullable UUID parentId, Collector collector) {
        if (!position.equals(new Position(cacheValidator.generation(), clock.version()))) {
            bulkhead.call(this::catchUp);
        }
        if (!lock.readLock().tryLock()) {
            bulkhead.call(this::awaitReadLock);
        }
        try {
            offerCandidates(new BlockFinder(terms, parentId).in(signatures), collector);
        } finally {
            lock.readLock().unlock();
        }
    }

    private boolean awaitReadLock() {
        lock.readLock().lock();
        return true;
    }

    /** The more blocks a search has had to read from the database, the more it reads in the next statement. */
    private void offerCandidates(Queue<BlockFinder.Candidate> candidates, Collector collector) {
        Set<UUID> missing = new HashSet<>();
        int idsPerRead = 1;
        for (BlockFinder.Candidate next = candidates.poll();
                next != null && collector.couldUse(next.rank(), next.name());
                next = candidates.poll()) {
            for (UUID id : next.segment().idsIn(next.block())) {
                Optional<Item> known = items.asMap().get(id);
                if (known == null) {
                    missing.add(id);
                } else {
                    known.ifPresent(collector::offer);
                }
            }
            if (missing.size() >= idsPerRead) {
                idsPerRead = Math.min(2 * missing.size(), MAX_IDS_PER_READ);
                readAndOffer(missing, collector);
            }
        }
        if (!missing.isEmpty()) {
            readAndOffer(missing, collector);
        }
    }

    /** Empties the set. */
    private void readAndOffer(Set<UUID> ids, Collector collector) {
        bulkhead.call(() -> {
                    reader.forEachOf(ids, row -> {
                        if (!row.dropped()) {
                            ids.remove(row.item().id());
                            items.put(row.item().id(), Optional.of(row.item()));
                            collector.offer(row.item());
                        }
                    });
                    return ids;
                })
                .forEach(gone -> items.put(gone, Optional.empty()));
        ids.clear();
    }

    /** Reads what has changed. The result means nothing; the bulkhead needs one. */
    private boolean catchUp() {
        lock.writeLock().lock();
        try {
            Position now = new Position(cacheValidator.generation(), clock.version());
            if (now.equals(position)) {
                return true;
            }
            boolean afresh = position.version() == BEFORE_ANY_VERSION
                    || now.generation() != position.generation()
                    || now.version() < position.version()
                    || signatures.entries() > 2 * firstEntries + SPARE_ENTRIES
                    || (lastRead != null && reader.wasUndone(lastRead));
            if (afresh) {
                position = new Position(0, BEFORE_ANY_VERSION);
                signatures = new SignatureFile();
                items.invalidateAll();
            }
            reader.forEachChangedAfter(position.version(), row -> apply(row, afresh));
            firstEntries = afresh ? signatures.entries() : firstEntries;
            position = now;
            return true;
        } finally {
            lock.writeLock().unlock();
        }
    }

    private void apply(SearchTextReader.Row row, boolean afresh) {
        lastRead = row;
        if (!afresh && row.contentsVersion() > position.version()) {
            reader.forEachWithin(row.item(), within -> index(within, false));
        }
        index(row, afresh);
    }

    private void index(SearchTextReader.Row row, boolean afresh) {
        if (!afresh) {
            items.invalidate(row.item().id());
        }
        if (!row.dropped()) {
            signatures.add(row.item());
            if (afresh && signatures.entries() % ENTRIES_PER_LOG_LINE == 0) {
                LOG.info("Building the search index: {} objects so far", signatures.entries());
            }
        }
    }
}
