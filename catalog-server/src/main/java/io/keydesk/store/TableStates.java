package io.keydesk.store;

import static java.util.Objects.requireNonNull;

import io.keydesk.domain.Details;
import io.keydesk.domain.Kind;
import io.keydesk.domain.TableState;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Tables' columns and properties. They have rows of their own, so that deciding access never loads them. */
@Component
public class TableStates {
    /** How many tables' columns a list reads at once. */
    private static final int BATCH = 200;

    private record Key(UUID tableId) {}

    private record Versioned(long version, TableState state) {}

    private final TableStateRows rows;
    private final EntityManager entities;

    private final SecurableRows securables;

    private final ReadCache cache;
    private final Freshness freshness;
    private final SearchTexts texts;
    private final Edges edges;

    TableStates(
            TableStateRows rows,
            SecurableRows securables,
            EntityManager entities,
            ReadCache cache,
            Freshness freshness,
            SearchTexts texts,
            Edges edges) {
        this.edges = edges;
        this.texts = texts;
        this.cache = cache;
        this.freshness = freshness;
        this.securables = securables;
        this.rows = rows;
        this.entities = entities;
    }

    public TableState of(UUID tableId) {
        return of(List.of(tableId)).apply(0);
    }

    /**
     * The states by their index in the list. One statement confirms the versions of all. Those that are not cached are read a batch at a time as the list is walked, so a large answer streams in bounded memory.
     */
    public IntFunction<TableState> of(List<UUID> tableIds) {
        Map<UUID, Long> versions =
                cache.isOpen() && !tableIds.isEmpty() && !TransactionSynchronizationManager.isActualTransactionActive()
                        ? freshness.versions(tableIds)
                        : Map.of();
        Function<UUID, Optional<TableState>> cached = id -> cache.<Versioned>peek(new Key(id))
                .filter(known -> Long.valueOf(known.version()).equals(versions.get(id)))
                .map(Versioned::state);
        Map<UUID, TableState> batch = new HashMap<>();
        return index -> {
            UUID id = tableIds.get(index);
            return Optional.ofNullable(batch.get(id)).or(() -> cached.apply(id)).orElseGet(() -> {
                batch.clear();
                for (TableStateRow row :
                        rows.findByTableIdIn(tableIds.subList(index, Math.min(index + BATCH, tableIds.size())))) {
                    TableState state = StoredJson.read(row.state, TableState.class);
                    batch.put(row.tableId, state);
                    cache.put(
                            new Key(row.tableId),
                            new ReadCache.Weighed<>(new Versioned(row.version, state), 300 + 2 * row.state.length()));
                }
                return requireNonNull(batch.get(id));
            });
        };
    }

    public void insert(UUID tableId, TableState state) {
        TableStateRow row = new TableStateRow();
        row.tableId = tableId;
        row.state = StoredJson.write(state);
        entities.persist(row);
        texts.add(tableId, SearchTexts.Words.of(state));
        Optional.ofNullable(state.view()).ifPresent(view -> edges.declare(tableId, view, Instant.now()));
    }

    /** Keeps other commits out until the transaction ends, and a drop too: a commit to a dropped table would be lost. */
    public TableState lock(UUID tableId) {
        TableStateRow row = entities.find(TableStateRow.class, tableId, LockModeType.PESSIMISTIC_WRITE);
        var unused = lockedDetails(tableId);
        row.locked = StoredJson.read(row.state, TableState.class);
        return row.locked;
    }

    public Details.Table lockedDetails(UUID tableId) {
        return StoredJson.read(
                securables
                        .lockDetails(tableId)
                        .orElseThrow(() -> Kind.TABLE.notFound(tableId + " has just been dropped")),
                Details.Table.class);
    }

    /** Replaces a state that this transaction has locked. */
    public void replace(UUID tableId, TableState state) {
        TableStateRow row = entities.find(TableStateRow.class, tableId);
        freshness.forgetVersion();
        // Random, so that a commit which a failover undid is not taken for the one that replaces it.
        row.version = ThreadLocalRandom.current().nextLong();
        row.state = StoredJson.write(state);
        if (row.locked == null
                || !row.locked.columns().equals(state.columns())
                || !Objects.equals(row.locked.comment(), state.comment())) {
            texts.replace(tableId, SearchTexts.Words.of(state));
        }
        row.locked = state;
    }
}
