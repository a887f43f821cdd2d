package io.keydesk.report;

import static java.util.Objects.requireNonNull;

import io.keydesk.acl.PrivilegeFilter;
import io.keydesk.core.Address;
import io.keydesk.core.Moment;
import io.keydesk.core.Name;
import io.keydesk.db.ConnectionPool;
import io.keydesk.db.WhereClause;
import io.keydesk.identity.Principal;
import io.keydesk.identity.PrincipalStore;
import io.keydesk.object.NameHistory;
import jakarta.persistence.EntityManager;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Queries all grants, also those that have ended. */
@Component
class GrantHistory {
    private static final String IN_FORCE = "(h.revokedAt is null and (h.expiresAt is null or h.expiresAt > :now))";
    private static final String WITHIN =
            "(h.securableId in :within or h.parentId in :within or h.grandparentId in :within)";

    /**
     * A table can move to another schema of its catalog. At an earlier moment, its schema was that of the first name that it has
     * lost since, or else its present one.
     */
    private static final String WITHIN_SCHEMA_AT_MOMENT = """
            (h.securableId in :within
                or (h.parentId in :within and not exists (
                    select 1 from FormerNameRow f where f.objectId = h.securableId and f.endedAt > :recorded))
                or exists (
                    select 1 from FormerNameRow f
                    where f.objectId = h.securableId and f.endedAt > :recorded and f.parentId in :within
                        and not exists (select 1 from FormerNameRow earlier
                            where earlier.objectId = f.objectId and earlier.endedAt > :recorded and earlier.endedAt < f.endedAt)))""";

    /**
     * Lets PostgreSQL begin with a schema's objects, and never read the other grants. H2 would run the subquery again for each row,
     * once any object has changed meanwhile.
     */
    private static final String EVER_WITHIN_SCHEMA = """
            h.securableId in (select s.id from SecurableRow s where s.id in :within or s.parentId in :within
                union all select f.objectId from FormerNameRow f where f.parentId in :within)""";

    /**
     * Someone who sees its own rows, those of its groups that are in force, and those of objects on or above which it
     * holds some privileges.
     *
     * @param knownIds the objects that it may know by the filter's names. Its ended rows on any other object match
     *     only by the name that the object had at the grant
     */
    record Viewer(UUID id, PrivilegeFilter manages, Set<UUID> knownIds) {}

    private final EntityManager entities;
    private final PrincipalStore principals;
    private final NameHistory nameHistory;
    private final ConnectionPool pool;
    private final Clock clock;

    GrantHistory(
            EntityManager entities,
            PrincipalStore principals,
            NameHistory nameHistory,
            ConnectionPool pool,
            Clock clock) {
        this.entities = entities;
        this.principals = principals;
        this.nameHistory = nameHistory;
        this.pool = pool;
        this.clock = clock;
    }

    /**
     * Finds the rows that match, in the order of their ids. For an earlier moment, names are as they were then.
     *
     * @param viewer null for all rows
     */
    List<GrantEntry> find(GrantFilter filter, @Nullable Viewer viewer, long afterId, int limit) {
        Moment moment = Moment.of(filter.asOf());
        WhereClause where = new WhereClause();
        where.add(
                "h.id > :after and h.grantedAt <= :recorded", Map.of("after", afterId, "recorded", moment.recorded()));
        if (filter.principal() != null) {
            where.add(
                    "h.principalId in :principals", Map.of("principals", principalsNamed(filter.principal(), moment)));
        }
        // A viewer knows the present name of each object on which it sees a grant in force.
        // So those rows are found by id alone, which lets the database use an index.
        Viewer viewerOfEnded = filter.includeEnded() || filter.asOf() != null ? viewer : null;
        if (filter.securable() != null) {
            matchSecurable(where, filter.securable(), filter.asOf(), viewerOfEnded);
        }
        if (filter.within() != null) {
            matchWithin(where, filter.within(), filter.asOf(), viewerOfEnded);
        }
        if (filter.privilege() != null) {
            where.add(
                    "h.privilege = :privilege",
                    Map.of("privilege", filter.privilege().toString()));
        }
        if (!filter.includeEnded()) {
            where.add(
                    "(h.expiresAt is null or h.expiresAt > :clock) and (h.revokedAt is null or h.revokedAt > :recorded)",
                    Map.of("clock", moment.instant(clock)));
        }
        if (viewer != null) {
            where.add(
                    "(h.principalId = :me or (h.principalId in :viewers and %s) or %s)"
                            .formatted(IN_FORCE, managedBy(viewer, where)),
                    Map.of("me", viewer.id()));
        }
        return toEntries(
                where.query(entities, GrantHistoryRow.class, "from GrantHistoryRow h", "h.id", limit),
                filter.asOf(),
                viewer);
    }

    private void matchSecurable(
            WhereClause where, List<Name> fullName, @Nullable Instant asOf, @Nullable Viewer viewer) {
        String condition = "h.securableId in :securables";
        if (viewer != null) {
            where.bind(Map.of("securable", Address.join(fullName)));
            condition = asKnownTo(viewer, where, condition, "lower(h.grantedOn) = lower(:securable)");
        }
        where.add(condition, Map.of("securables", objectsNamed(fullName, asOf)));
    }

    private void matchWithin(WhereClause where, List<Name> container, @Nullable Instant asOf, @Nullable Viewer viewer) {
        String condition = withinCondition(container, asOf);
        if (viewer != null) {
            String byNameAtTheGrant = where.namedWithin("h.grantedOn", "container", Address.join(container));
            condition = asKnownTo(viewer, where, condition, byNameAtTheGrant);
        }
        where.add(condition, Map.of("within", objectsNamed(container, asOf)));
        // A credential or an external location may share a catalog's name, but lies in no catalog.
        where.add("h.securableType not in ('credential', 'external_location')", Map.of());
    }

    private String withinCondition(List<Name> container, @Nullable Instant asOf) {
        // Nothing ever leaves its catalog, so a catalog's present contents serve for any moment.
        if (container.size() == 1) {
            return WITHIN;
        }
        String exact = asOf == null ? WITHIN : WITHIN_SCHEMA_AT_MOMENT;
        return pool.postgres().isPresent() ? EVER_WITHIN_SCHEMA + " and " + exact : exact;
    }

    private List<GrantEntry> toEntries(List<GrantHistoryRow> rows, @Nullable Instant asOf, @Nullable Viewer viewer) {
        Set<UUID> viewerIds = viewer == null ? Set.of() : viewer.manages().principalIds();
        if (asOf == null) {
            return rows.stream()
                    .map(row -> row.toEntry(clock.instant(), viewerIds, row.principal, row.securable))
                    .toList();
        }
        Moment moment = Moment.of(asOf);
        Map<UUID, Principal> holders =
                principals.at(rows.stream().map(row -> row.principalId).collect(Collectors.toSet()), moment);
        Map<UUID, NameHistory.TreePosition> objects =
                nameHistory.place(rows.stream().map(row -> row.securableId).collect(Collectors.toSet()), moment);
        return rows.stream()
                .map(row -> row.toEntry(
                        clock.instant(),
                        viewerIds,
                        requireNonNull(holders.get(row.principalId)).name().toString(),
                        requireNonNull(objects.get(row.securableId)).address().toString()))
                .toList();
    }

    /** An ended row of the viewer's own must not tell it what the object was called afterwards, or where it went. */
    private String asKnownTo(Viewer viewer, WhereClause where, String byId, String byNameAtTheGrant) {
        where.bind(Map.of("known", viewer.knownIds()));
        String mayKnow = "(h.securableId in :known or " + IN_FORCE + " or " + managedBy(viewer, where) + ")";
        return "((%1$s and %2$s) or (h.principalId = :me and %3$s and not %2$s))"
                .formatted(byId, mayKnow, byNameAtTheGrant);
    }

    private String managedBy(Viewer viewer, WhereClause where) {
        return viewer.manages().on(where, clock.instant(), "h.securableId", "h.parentId", "h.grandparentId");
    }

    /** Tells whether these principals hold one of these privileges on any object. */
    boolean anyInForce(PrivilegeFilter held) {
        String query = """
                select g.id from GrantRow g
                where g.principalId in :principals and g.privilege in :privileges and %s""".formatted(PrivilegeFilter.IN_FORCE);
        return !entities.createQuery(query, Long.class)
                .setParameter("principals", held.principalIds())
                .setParameter(
                        "privileges", held.anyOf().stream().map(Enum::name).toList())
                .setParameter("now", clock.instant())
                .setMaxResults(1)
                .getResultList()
                .isEmpty();
    }

    /** Returns the objects that had the name at that time. If none did, or the time is null, it returns those that have it now. */
    Collection<UUID> objectsNamed(List<Name> fullName, @Nullable Instant asOf) {
        if (asOf != null) {
            List<NameHistory.TreePosition> then = nameHistory.calledAt(fullName, Moment.of(asOf));
            if (!then.isEmpty()) {
                return then.stream().map(NameHistory.TreePosition::id).toList();
            }
        }
        // Dropped objects are among these.
        return nameHistory.called(fullName);
    }

    /** Returns those who had the name at the moment, and if nobody did, whoever has it now. */
    List<UUID> principalsNamed(Name name, Moment moment) {
        List<UUID> then =
                principals.calledAt(name, moment).stream().map(Principal::id).toList();
        if (!then.isEmpty()) {
            return then;
        }
        return principals.byNameOrClientId(name).map(Principal::id).stream().toList();
    }
}
