package io.keydesk.acl;

import static java.util.Objects.requireNonNullElse;

import io.keydesk.change.CatalogEvent;
import io.keydesk.change.UnitOfWork;
import io.keydesk.core.Address;
import io.keydesk.core.DropId;
import io.keydesk.core.Moment;
import io.keydesk.core.Privilege;
import io.keydesk.db.SqlBatches;
import io.keydesk.db.cache.ReadCache;
import jakarta.persistence.EntityManager;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Reads and writes grants. Rows are ended and never deleted, so that reports can say who held what at any time. */
@Component
public class GrantStore {
    /** An object's grants are cached as one list up to this many, and beyond that for each caller. */
    private static final int MAX_GRANTS_IN_ONE_LIST = 64;

    /** The owners of a longer list of objects are read past the cache, so that one list does not push all else out. */
    private static final int MAX_OBJECTS_CACHED = 1000;

    private static final int BYTES_PER_GRANT = 220;
    private static final int BYTES_PER_ID = 70;
    private static final String ALL_GRANTS_SLOT = "grants";
    private static final String OWNERS_SLOT = "owners";

    private static final int FEW_PRINCIPALS = 8;

    private record DecisiveSlot(Set<UUID> principalIds) {}

    private final GrantRepository rows;
    private final EntityManager entities;

    private final ReadCache cache;

    private final GrantQueries queries;
    private final Clock clock;

    GrantStore(GrantRepository rows, GrantQueries queries, EntityManager entities, ReadCache cache, Clock clock) {
        this.rows = rows;
        this.queries = queries;
        this.entities = entities;
        this.cache = cache;
        this.clock = clock;
    }

    /** Returns what these principals hold on the object. The cost does not grow with what others hold on it. */
    public List<Grant> heldBy(Set<UUID> principalIds, UUID securableId) {
        return held(principalIds, securableId, principalIds, UnaryOperator.identity());
    }

    /**
     * Does what {@link #heldBy} does, but may leave out a grant if another gives the same privilege for at least as long. That is all
     * that a decision needs, and keeps its cost the same for a caller in hundreds of groups.
     */
    public List<Grant> decisiveFor(Set<UUID> principalIds, UUID securableId) {
        return principalIds.size() <= FEW_PRINCIPALS
                ? heldBy(principalIds, securableId)
                : held(principalIds, securableId, new DecisiveSlot(principalIds), GrantStore::longestOfEach);
    }

    /** @param toKeep chooses what the cache keeps in this slot, of the principals' grants on an object that has many */
    private List<Grant> held(Set<UUID> principalIds, UUID securableId, Object slot, UnaryOperator<List<Grant>> toKeep) {
        if (!cache.isOpen()) {
            return principalIds.size() <= GrantQueries.MAX_PRINCIPALS_QUERIED_SINGLY
                    ? queries.heldBy(principalIds, securableId)
                    : heldOnAny(principalIds, List.of(securableId));
        }
        Optional<List<Grant>> few = allIfFew(securableId);
        if (few.isPresent()) {
            return inForce(few.get(), grant -> principalIds.contains(grant.principalId()));
        }
        return inForce(
                cache.get(
                        securableId,
                        slot,
                        () -> weighed(toKeep.apply(queries.heldBy(principalIds, securableId)), principalIds.size())),
                any -> true);
    }

    private Optional<List<Grant>> allIfFew(UUID securableId) {
        return cache.get(
                securableId,
                ALL_GRANTS_SLOT,
                () -> readAllIfFew(List.of(securableId)).apply(securableId));
    }

    private static List<Grant> longestOfEach(List<Grant> grants) {
        Comparator<Grant> byEnd = Comparator.comparing(grant -> requireNonNullElse(grant.expiresAt(), Instant.MAX));
        return List.copyOf(grants.stream()
                .collect(Collectors.toMap(Grant::privilege, grant -> grant, BinaryOperator.maxBy(byEnd)))
                .values());
    }

    /** Returns those of the objects that the filter keeps. */
    public Set<UUID> filterByPrivilege(List<UUID> securableIds, PrivilegeFilter filter) {
        if (!cache.isOpen()) {
            return heldOnAny(filter.principalIds(), securableIds).stream()
                    .filter(grant -> filter.anyOf().contains(grant.privilege()))
                    .map(Grant::securableId)
                    .collect(Collectors.toSet());
        }
        Set<UUID> kept = new HashSet<>();
        Predicate<Grant> passesFilter = grant -> filter.anyOf().contains(grant.privilege())
                && filter.principalIds().contains(grant.principalId());
        allIfFew(securableIds).forEach((id, few) -> {
            if (!inForce(few.orElseGet(() -> heldBy(filter.principalIds(), id)), passesFilter)
                    .isEmpty()) {
                kept.add(id);
            }
        });
        return kept;
    }

    /** Returns all grants of each object, or an empty Optional for one that has too many to cache as one list. */
    private Map<UUID, Optional<List<Grant>>> allIfFew(Collection<UUID> securableIds) {
        return cache.getAll(securableIds, ALL_GRANTS_SLOT, this::readAllIfFew);
    }

    private Function<UUID, ReadCache.Weighed<Optional<List<Grant>>>> readAllIfFew(Collection<UUID> securableIds) {
        GrantQueries.GrantsUpToLimit read = queries.uncrowded(securableIds);
        Map<UUID, List<Grant>> byObject = read.grants().stream().collect(Collectors.groupingBy(Grant::securableId));
        return id -> {
            List<Grant> all = byObject.getOrDefault(id, List.of());
            if (read.crowdedIds().contains(id) || all.size() > MAX_GRANTS_IN_ONE_LIST) {
                return new ReadCache.Weighed<>(Optional.empty(), 0);
            }
            return new ReadCache.Weighed<>(Optional.of(List.copyOf(all)), all.size() * BYTES_PER_GRANT);
        };
    }

    private static ReadCache.Weighed<List<Grant>> weighed(List<Grant> found, int idsInKey) {
        return new ReadCache.Weighed<>(found, (found.size() + 1) * BYTES_PER_GRANT + BYTES_PER_ID * idsInKey);
    }

    /** An expiry changes no row and evicts nothing, so cached grants are compared with the time on every use. */
    private List<Grant> inForce(List<Grant> cached, Predicate<Grant> wanted) {
        List<Grant> kept = new ArrayList<>();
        for (Grant grant : cached) {
            if (wanted.test(grant)
                    && (grant.expiresAt() == null || grant.expiresAt().isAfter(clock.instant()))) {
                kept.add(grant);
            }
        }
        return kept;
    }

    /** Does what {@link #heldBy} does for many objects, without the cache. */
    public List<Grant> heldOnAny(Set<UUID> principalIds, Collection<UUID> securableIds) {
        return select(
                securableIds,
                grant -> principalIds.contains(grant.principalId()),
                id -> queries.heldBy(principalIds, id));
    }

    /**
     * Reads the wanted grants on many objects, without the cache.
     *
     * @param onCrowded finds the wanted grants on an object that has too many to read them all
     */
    private List<Grant> select(
            Collection<UUID> securableIds, Predicate<Grant> wanted, Function<UUID, List<Grant>> onCrowded) {
        GrantQueries.GrantsUpToLimit read = queries.uncrowded(securableIds);
        return Stream.concat(
                        read.grants().stream().filter(wanted),
                        read.crowdedIds().stream().flatMap(id -> onCrowded.apply(id).stream()))
                .sorted(Comparator.comparing(Grant::id))
                .toList();
    }

    /** Returns everyone's grants on these objects at the moment, ownerships included. */
    public List<Grant> on(Collection<UUID> securableIds, Moment moment) {
        return queries.on(securableIds, moment);
    }

    /**
     * Returns the ownerships of these objects. An object has one owner, or none once that user is deleted. The
     * metastore's owners are the admins.
     */
    public List<Grant> ownerships(Collection<UUID> securableIds) {
        if (!cache.isOpen() || securableIds.size() > MAX_OBJECTS_CACHED) {
            return securableIds.size() == 1
                    ? queries.owners(securableIds.iterator().next())
                    : select(securableIds, grant -> grant.privilege() == Privilege.OWNER, queries::owners);
        }
        List<Grant> owners = new ArrayList<>();
        allIfFew(securableIds).forEach((id, few) -> {
            List<Grant> candidates =
                    few.orElseGet(() -> cache.get(id, OWNERS_SLOT, () -> weighed(queries.owners(id), 0)));
            owners.addAll(inForce(candidates, grant -> grant.privilege() == Privilege.OWNER));
        });
        return owners;
    }

    /**
     * Returns the grants and ownerships that these principals hold, up to a limit.
     *
     * @param containerId the catalog or schema on and in which to look, or null to look everywhere
     */
    public List<Grant> heldWithin(Set<UUID> principalIds, @Nullable UUID containerId, int limit) {
        List<Grant> found = new ArrayList<>();
        return SqlBatches.of(principalIds, batch -> {
            List<Grant> more = queries.heldWithin(batch, containerId, limit - found.size());
            found.addAll(more);
            return more;
        });
    }

    /** Returns the reason that was given for a grant, or empty if none was. */
    public Optional<String> reasonFor(Grant grant) {
        return queries.reasonFor(grant.id());
    }

    /** Returns some of the principal's ownerships, apart from those of the metastore and of staging tables. */
    public List<Grant> ownershipsOf(UUID principalId, int limit) {
        return queries.ownershipsOf(principalId, limit);
    }

    /** Counts the objects that the principal owns, apart from the metastore and staging tables. */
    public int countOwnedBy(UUID principalId) {
        return queries.countOwnedBy(principalId);
    }

    /** Returns the type and full name of the objects that the principal has owned longest. */
    public List<String> namesOwnedBy(UUID principalId, int limit) {
        return queries.namesOwnedBy(principalId, limit);
    }

    /**
     * Grants a privilege.
     *
     * @param reason null if none was given
     * @param expiresAt null if the grant does not expire
     */
    public void add(
            UnitOfWork work,
            UUID securableId,
            Address address,
            UUID principalId,
            Privilege privilege,
            @Nullable String reason,
            @Nullable Instant expiresAt) {
        GrantRow row = new GrantRow();
        row.securableId = securableId;
        row.principalId = principalId;
        row.privilege = privilege.name();
        row.grantedOn = address.toString();
        row.grantedBy = work.actor().name();
        row.grantedAt = work.now();
        row.reason = reason;
        row.expiresAt = expiresAt;
        entities.persist(row);
        work.emit(new CatalogEvent.GrantsChanged(securableId));
    }

    public void end(UnitOfWork work, Grant grant, @Nullable String reason) {
        work.emit(new CatalogEvent.GrantsChanged(grant.securableId()));
        queries.end(grant.id(), work.actor().name(), work.now(), reason);
    }

    /** Ends all grants of a principal that is being deleted, and returns how many there were. */
    public int endAllOf(UnitOfWork work, UUID principalId) {
        work.emit(new CatalogEvent.AllGrantsEnding(principalId));
        return rows.endAllOf(principalId, work.actor().name(), work.now(), "the principal was deleted");
    }

    /** Returns the grants on a dropped object that a restore would bring back. */
    public List<Grant> endedBy(DropId drop, UUID securableId) {
        return queries.endedByDrop(securableId, drop.droppedAt());
    }

    /** Returns who owned the object when it was dropped. The result is empty if nobody did. */
    public Optional<UUID> ownerUntil(DropId drop, UUID securableId) {
        return rows.ownerUntil(securableId, drop.droppedAt());
    }
}
