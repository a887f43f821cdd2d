package io.keydesk.table.state;

import io.keydesk.change.CatalogEvent;
import io.keydesk.change.UnitOfWork;
import io.keydesk.core.Kind;
import io.keydesk.db.SqlBatches;
import io.keydesk.db.cache.CacheValidator;
import io.keydesk.db.cache.ReadCache;
import io.keydesk.object.Details;
import io.keydesk.object.Securable;
import io.keydesk.object.SecurableStore;
import io.keydesk.request.MemoryBudget;
import io.keydesk.request.RequestScope;
import io.keydesk.table.column.Column;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Stores and caches the columns and properties of tables. They have rows of their own, so that deciding access never
 * loads them.
 */
@Component
public class TableStateStore {
    /** The cache counts this many bytes for an entry, and twice the stored size of its state on top. */
    private static final int CACHE_ENTRY_BYTES = 300;

    /** A state counts as ordinary up to this stored size, which is about 130 columns. */
    public static final int ORDINARY_SIZE = 32 << 10;

    /** A state takes several times its stored size, because it is held as text, as objects and as its answer. */
    private static final long MEMORY_PER_BYTE = 5;

    /**
     * A state with the size that it has as stored text.
     *
     * @param size of the state as it is stored
     */
    public record Sized(TableState state, int size) {}

    private record CacheKey(UUID tableId) {}

    private record CachedState(long version, Sized sized) {}

    /** Parsing a state into this record skips its columns without building them. */
    private record CommentOnly(@Nullable String comment) {}

    private final TableStateReader reader;
    private final EntityManager entities;

    private final SecurableStore securables;

    private final ReadCache cache;
    private final CacheValidator cacheValidator;
    private final MemoryBudget budget;
    private final JdbcTemplate sql;

    TableStateStore(
            TableStateReader reader,
            SecurableStore securables,
            EntityManager entities,
            ReadCache cache,
            CacheValidator cacheValidator,
            MemoryBudget budget,
            JdbcTemplate sql) {
        this.reader = reader;
        this.securables = securables;
        this.entities = entities;
        this.cache = cache;
        this.cacheValidator = cacheValidator;
        this.budget = budget;
        this.sql = sql;
    }

    /**
     * Returns a table's current state. A wide state takes from the memory budget until the request ends, since its
     * client may be slow to read the answer.
     */
    public TableState of(UUID tableId) {
        Sized sized = sized(List.of(tableId), this::makeRoom).apply(0);
        makeRoom(sized.size());
        return sized.state();
    }

    /** Returns the state of a table as a caller is shown it, which for a filtered copy is the copy's. */
    public TableState shown(Securable table) {
        FilteredCopy copy = table.details(TableDetails.class).copy();
        return copy == null ? of(table.id()) : copy.state();
    }

    /**
     * Reserves memory for a state of this stored size, if it is longer than an ordinary one. Background work reserves
     * none, since it has no request at whose end it would give the memory back. Nor does a transaction, which must not
     * wait.
     */
    public void makeRoom(int size) {
        if (size > ORDINARY_SIZE
                && RequestScope.ticket().isSignedIn()
                && !TransactionSynchronizationManager.isActualTransactionActive()) {
            budget.reserve(MEMORY_PER_BYTE * size);
            RequestScope.ticket().pace();
        }
    }

    /** Returns the states by their index in the list. They are read in batches, so ask for them in order. */
    public IntFunction<TableState> of(List<UUID> tableIds) {
        IntFunction<Sized> sized = sized(tableIds, size -> {});
        return index -> sized.apply(index).state();
    }

    /**
     * Returns the states by their index in the list, each with its size. Ask for them in order.
     *
     * @param makeRoom is told the size of a long state before it is read
     */
    public IntFunction<Sized> sized(List<UUID> tableIds, IntConsumer makeRoom) {
        Function<UUID, Optional<Sized>> cached = cached(tableIds);
        IntFunction<TableStateText> stored = reader.rows(tableIds, makeRoom);
        return index -> cached.apply(tableIds.get(index)).orElseGet(() -> {
            TableStateText text = stored.apply(index);
            // A list of wide tables would push all else out of the cache, and make the collector copy each of them.
            return tableIds.size() > 1 && reader.isWide(text.tableId())
                    ? new Sized(text.state(), text.size())
                    : parseAndCache(text);
        });
    }

    /** Returns only the comments by their index in the list, which is much cheaper for wide tables. */
    public IntFunction<Optional<String>> comments(List<UUID> tableIds, IntConsumer makeRoom) {
        Function<UUID, Optional<Sized>> cached = cached(tableIds);
        IntFunction<TableStateText> stored = reader.rows(tableIds, makeRoom);
        return index -> {
            Optional<Sized> known = cached.apply(tableIds.get(index));
            if (known.isPresent()) {
                return Optional.ofNullable(known.get().state().comment());
            }
            TableStateText text = stored.apply(index);
            return Optional.ofNullable(
                    text.size() <= ORDINARY_SIZE
                            ? parseAndCache(text).state().comment()
                            : text.read(CommentOnly.class).comment());
        };
    }

    /**
     * Finds the cached states that are current. One statement confirms all but the wide ones, which are confirmed one
     * by one.
     */
    private Function<UUID, Optional<Sized>> cached(List<UUID> tableIds) {
        if (!cache.isOpen() || TransactionSynchronizationManager.isActualTransactionActive()) {
            return id -> Optional.empty();
        }
        Map<UUID, CachedState> known = new HashMap<>(2 * tableIds.size());
        List<UUID> together = new ArrayList<>(tableIds.size());
        for (UUID id : tableIds) {
            cache.<CachedState>peek(new CacheKey(id)).ifPresent(state -> {
                known.put(id, state);
                if (tableIds.size() == 1 || !reader.isWide(id)) {
                    together.add(id);
                }
            });
        }
        Map<UUID, Long> versions = Map.of();
        if (!together.isEmpty()) {
            versions = tableIds.size() == 1
                    ? cacheValidator.versionOf(tableIds.get(0))
                    : cacheValidator.versions(together);
        }
        // The version that a request began with serves only its first look, so that a commit that tries again sees the
        // one that beat it.
        cacheValidator.forgetVersion();
        return confirmedBy(versions, known);
    }

    private Function<UUID, Optional<Sized>> confirmedBy(Map<UUID, Long> versions, Map<UUID, CachedState> known) {
        return id -> Optional.ofNullable(known.get(id))
                .filter(state -> {
                    Long version = versions.containsKey(id)
                            ? versions.get(id)
                            : cacheValidator.versions(List.of(id)).get(id);
                    return version != null && version == state.version();
                })
                .map(CachedState::sized);
    }

    private Sized parseAndCache(TableStateText text) {
        Sized sized = new Sized(text.state(), text.size());
        cache.put(
                new CacheKey(text.tableId()),
                new ReadCache.Weighed<>(new CachedState(text.version(), sized), CACHE_ENTRY_BYTES + 2 * text.size()));
        return sized;
    }

    public void insert(UnitOfWork work, UUID tableId, TableState state) {
        TableStateRow row = new TableStateRow();
        row.tableId = tableId;
        row.state = StoredTableState.write(state);
        reader.noteSize(tableId, row.state.length());
        entities.persist(row);
        work.emit(new CatalogEvent.DefinitionCreated(tableId, description(state), sourceIds(state), work.now()));
    }

    /**
     * Locks and reads a table. Until the transaction ends, that keeps out other commits, and also a drop, which would
     * lose this commit.
     */
    public TableCommit.Locked lock(UUID tableId) {
        TableStateRow row = entities.find(TableStateRow.class, tableId, LockModeType.PESSIMISTIC_WRITE);
        Details details = securables
                .lockDetails(tableId, Kind.TABLE)
                .orElseThrow(() -> Kind.TABLE.notFound(tableId + " has just been dropped"));
        row.locked = StoredTableState.read(row.state);
        return new TableCommit.Locked(row.locked, (TableDetails) details);
    }

    /** Replaces a state that this transaction has locked. */
    public void replace(UnitOfWork work, UUID tableId, TableState state) {
        TableStateRow row = entities.find(TableStateRow.class, tableId);
        cacheValidator.forgetVersion();
        // The version is random, so that no cache takes a commit that a failover undid for the one that replaces it.
        row.version = ThreadLocalRandom.current().nextLong();
        row.state = StoredTableState.write(state);
        if (row.locked == null
                || !row.locked.columns().equals(state.columns())
                || !Objects.equals(row.locked.comment(), state.comment())) {
            work.emit(new CatalogEvent.DefinitionChanged(tableId, description(state)));
        }
        row.locked = state;
    }

    @EventListener
    void on(CatalogEvent.ObjectsPurged event) {
        SqlBatches.update(sql, "delete from table_state where table_id = any(?)", event.ids());
    }

    private static CatalogEvent.Description description(TableState state) {
        return new CatalogEvent.Description(
                state.comment(), state.columns().stream().map(Column::name).toList());
    }

    /** Returns the tables that a view reads, as far as they were known when it was made. */
    private static List<UUID> sourceIds(TableState state) {
        return state.view().stream()
                .flatMap(view -> view.dependencies().stream())
                .filter(dependency -> dependency.kind() == Kind.TABLE)
                .flatMap(dependency -> Stream.ofNullable(dependency.id()))
                .distinct()
                .toList();
    }
}
