package io.keydesk.object;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.keydesk.change.CatalogEvent;
import io.keydesk.change.UnitOfWork;
import io.keydesk.core.Address;
import io.keydesk.core.Kind;
import io.keydesk.core.Name;
import io.keydesk.db.cache.ReadCache;
import io.keydesk.history.FormerNameStore;
import io.keydesk.identity.PrincipalStore;
import io.keydesk.request.MemoryBudget;
import io.keydesk.request.RequestScope;
import jakarta.persistence.EntityManager;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Reads and writes live objects of every kind. Dropped ones stay in the table, and {@link DroppedObjects} reads those.
 * Nothing here checks access.
 */
@Component
public class SecurableStore {

    private static final int LARGE_BYTES = 1 << 20;
    private static final int MAX_LARGE_SIZES_KEPT = 20_000;
    private static final String OBJECT_SLOT = "self";

    private record NameKey(UUID parentId, Kind kind, Name name) {}

    /**
     * Holds the sizes of the large objects that this server has seen, so that it can reserve memory before it reads one
     * again.
     */
    private final Cache<UUID, Integer> largeSizes = Caffeine.newBuilder()
            .maximumSize(MAX_LARGE_SIZES_KEPT)
            .executor(Runnable::run)
            .build();

    private final SecurableRepository rows;
    private final LiveRowReader liveRows;
    private final EntityManager entities;

    private final FormerNameStore formerNames;
    private final ReadCache cache;
    private final MemoryBudget budget;
    private final PrincipalStore principals;
    private final DetailsReader detailsReader;

    SecurableStore(
            SecurableRepository rows,
            LiveRowReader liveRows,
            EntityManager entities,
            FormerNameStore formerNames,
            ReadCache cache,
            MemoryBudget budget,
            PrincipalStore principals,
            DetailsReader detailsReader) {
        this.rows = rows;
        this.liveRows = liveRows;
        this.entities = entities;
        this.formerNames = formerNames;
        this.cache = cache;
        this.budget = budget;
        this.principals = principals;
        this.detailsReader = detailsReader;
    }

    Optional<Securable> root() {
        return rows.findByParentIdIsNull().map(row -> row.value(detailsReader));
    }

    public Optional<Securable> child(UUID parentId, Kind kind, Name name) {
        NameKey key = new NameKey(parentId, kind.nameSpace(), name);
        Optional<Securable> known = cache.guess(key)
                .flatMap(this::byId)
                .filter(object -> object.kind() == key.kind()
                        && object.name().equals(name)
                        && parentId.equals(object.parentId()));
        if (known.isPresent()) {
            return known;
        }
        long evictionsBefore = cache.evictions();
        return liveRows.named(parentId, key.kind(), name).map(row -> {
            ReadCache.Weighed<Securable> found = parse(row);
            cache.remember(key, row.id);
            cache.fill(evictionsBefore, row.id, OBJECT_SLOT, found);
            return found.value();
        });
    }

    /**
     * Returns the id that this address had lately, without asking the database. The object may have been renamed or
     * dropped since.
     */
    public Optional<UUID> guess(UUID rootId, Address address) {
        Optional<UUID> id = Optional.of(rootId);
        for (int level = 0; level < address.parts().size() && id.isPresent(); level++) {
            id = cache.guess(new NameKey(
                    id.get(),
                    address.kind().levels().get(level),
                    address.parts().get(level)));
        }
        return id;
    }

    public Optional<Securable> byId(UUID id) {
        return cache.find(id, OBJECT_SLOT, () -> {
            reserveMemory(largeSizes.asMap().getOrDefault(id, 0));
            return liveRows.withId(id).map(this::parse);
        });
    }

    private ReadCache.Weighed<Securable> parse(SecurableRow row) {
        if (row.bytes() > LARGE_BYTES) {
            largeSizes.put(row.id, row.bytes());
            reserveMemory(row.bytes());
        } else {
            largeSizes.invalidate(row.id);
        }
        return new ReadCache.Weighed<>(row.value(detailsReader), row.bytes());
    }

    /** An object too large for the cache is held by each request on its own, for as long as its client takes to read the answer. */
    private void reserveMemory(int bytes) {
        if (RequestScope.ticket().isSignedIn() && !TransactionSynchronizationManager.isActualTransactionActive()) {
            budget.reserve(bytes);
        }
    }

    public List<Securable> byIds(Collection<UUID> ids) {
        return rows.findByIdInAndDroppedAtIsNull(ids).stream()
                .map(row -> row.value(detailsReader))
                .toList();
    }

    /**
     * Returns the object's full name. It is meant for the server's own work, which passes no gate and so has no chain
     * of parents.
     */
    public Address addressOf(Securable object) {
        UUID parentId = object.parentId();
        return parentId == null
                ? Address.METASTORE
                : addressOf(entities.find(SecurableRow.class, parentId).value(detailsReader))
                        .child(object.kind(), object.name());
    }

    /** Tells whether the object holds any live object. Staged tables do not count. */
    public boolean hasChildren(UUID parentId) {
        return Stream.of(Kind.values())
                .map(Kind::nameSpace)
                .distinct()
                .anyMatch(nameSpace ->
                        rows.existsByParentIdAndNameSpaceAndSlot(parentId, nameSpace.name(), SecurableRow.LIVE));
    }

    public List<Securable> stagedBefore(Instant time, int limit) {
        return rows
                .findByDependsOnAndDroppedAtIsNullAndCreatedAtBefore(SecurableRow.STAGING_MARKER, time, Limit.of(limit))
                .stream()
                .map(row -> row.value(detailsReader))
                .toList();
    }

    /**
     * Tells whether a live, dropped or purged object has this id, or a principal. Principals count because ids are the
     * cache's tags.
     */
    public boolean wasEverUsed(UUID id) {
        return entities.find(SecurableRow.class, id) != null || principals.wasEverUsed(id);
    }

    /** Tells whether a live object depends on this one, as an external location does on its credential. */
    public boolean isDependedOn(UUID id) {
        return rows.existsByDependsOnAndDroppedAtIsNull(id);
    }

    /** Tells whether a live table's metadata has this UUID. */
    public boolean hasFormatId(UUID formatId) {
        return rows.existsByFormatIdAndDroppedAtIsNull(formatId);
    }

    public void insert(UnitOfWork work, Securable securable) {
        entities.persist(new SecurableRow().set(securable));
        entities.flush();
        work.emit(new CatalogEvent.ObjectCreated(securable.id(), securable.parentId(), description(securable)));
    }

    public void update(UnitOfWork work, Securable securable) {
        SecurableRow row = entities.find(SecurableRow.class, securable.id());
        UUID formerParentId = requireNonNull(row.parentId, "The metastore never changes");
        UUID parentId = requireNonNull(securable.parentId());
        if (!row.name.equals(securable.name().toString()) || !formerParentId.equals(parentId)) {
            formerNames.addForObject(
                    row.id,
                    formerParentId,
                    Name.of(row.name),
                    securable.updated().at());
        }
        row.set(securable);
        work.emit(new CatalogEvent.ObjectChanged(row.id, formerParentId, parentId, description(securable)));
    }

    private static Optional<CatalogEvent.Description> description(Securable object) {
        return object.details() instanceof Details.Commented commented
                ? Optional.of(new CatalogEvent.Description(commented.comment(), /* columnNames= */ null))
                : Optional.empty();
    }

    /** Locks a live object's row until the transaction ends, and returns its details. It is empty if the object has been dropped. */
    public Optional<Details> lockDetails(UUID id, Kind kind) {
        return rows.lockDetails(id).map(json -> detailsReader.read(kind, json));
    }

    /** Returns the live objects that hold this one, from the metastore down, and then this one. */
    public List<Securable> chainTo(Securable object) {
        List<Securable> chain = new ArrayList<>();
        for (Securable level = object; level != null; level = parentOf(level)) {
            chain.add(0, level);
        }
        return List.copyOf(chain);
    }

    /** Returns the live objects that hold this one, from the metastore down. */
    public List<Securable> containersOf(Securable object) {
        Securable parent = parentOf(object);
        return parent == null ? List.of() : chainTo(parent);
    }

    private @Nullable Securable parentOf(Securable object) {
        UUID parentId = object.parentId();
        return parentId == null ? null : byId(parentId).orElse(null);
    }
}
