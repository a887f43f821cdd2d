package io.keydesk.store;

import static java.util.Objects.requireNonNull;

import io.keydesk.domain.GrantEntry;
import io.keydesk.domain.GrantFilter;
import io.keydesk.domain.Moment;
import io.keydesk.domain.Name;
import io.keydesk.domain.Principal;
import jakarta.persistence.EntityManager;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Queries over every grant there ever was. */
@Component
public class GrantHistory {
    private final EntityManager entities;
    private final Principals principals;
    private final Past past;

    GrantHistory(EntityManager entities, Principals principals, Past past) {
        this.entities = entities;
        this.principals = principals;
        this.past = past;
    }

    /**
     * For an earlier moment, names are as they were then.
     *
     * @param viewer null for all rows; else its own, those of its groups that are in force, and those of objects on or above which it holds such a privilege
     */
    public List<GrantEntry> find(
            GrantFilter filter, UUID callerId, Securables.@Nullable HeldBy viewer, long afterId, int limit) {
        Moment moment = Moment.of(filter.asOf());
        Conditions where = new Conditions();
        where.add(
                "h.id > :after and h.grantedAt <= :recorded", Map.of("after", afterId, "recorded", moment.recorded()));
        if (filter.principal() != null) {
            where.add("h.principalId in :principals", Map.of("principals", holders(filter.principal(), moment)));
        }
        if (filter.securable() != null) {
            where.add("h.securableId in :securables", Map.of("securables", called(filter.securable(), filter.asOf())));
        }
        if (filter.within() != null) {
            where.add(
                    "(h.securableId in :within or h.parentId in :within or h.grandparentId in :within) and h.securableType not in ('credential', 'external_location')",
                    Map.of("within", called(filter.within(), filter.asOf())));
        }
        if (filter.privilege() != null) {
            where.add(
                    "h.privilege = :privilege",
                    Map.of("privilege", filter.privilege().toString()));
        }
        if (!filter.includeEnded()) {
            where.add(
                    "(h.expiresAt is null or h.expiresAt > :clock) and (h.revokedAt is null or h.revokedAt > :recorded)",
                    Map.of("clock", moment.clock()));
        }
        if (viewer != null) {
            where.add(
                    "(h.principalId = :me or (h.principalId in :viewers and h.revokedAt is null and (h.expiresAt is null or h.expiresAt > :now)) or "
                            + viewer.on(where, "h.securableId", "h.parentId", "h.grandparentId") + ")",
                    Map.of("me", callerId));
        }
        List<GrantHistoryRow> rows =
                where.query(entities, GrantHistoryRow.class, "from GrantHistoryRow h", "h.id", limit);

        Set<UUID> viewerIds = viewer == null ? Set.of() : viewer.principalIds();
        if (filter.asOf() == null) {
            return rows.stream()
                    .map(row -> row.value(viewerIds, row.principal, row.securable))
                    .toList();
        }
        Map<UUID, Principal> holders =
                principals.at(rows.stream().map(row -> row.principalId).collect(Collectors.toSet()), moment);
        Map<UUID, Past.Placed> objects =
                past.place(rows.stream().map(row -> row.securableId).collect(Collectors.toSet()), moment);
        return rows.stream()
                .map(row -> row.value(
                        viewerIds,
                        requireNonNull(holders.get(row.principalId)).name().toString(),
                        requireNonNull(objects.get(row.securableId)).address().toString()))
                .toList();
    }

    private Collection<UUID> called(List<Name> fullName, @Nullable Instant asOf) {
        List<UUID> then = asOf == null
                ? List.of()
                : past.calledAt(fullName, Moment.of(asOf)).stream()
                        .map(Past.Placed::id)
                        .toList();
        return then.isEmpty() ? past.called(fullName) : then;
    }

    /** Those who had the name at the moment, and if nobody did, whoever has it now. */
    private List<UUID> holders(Name name, Moment moment) {
        List<UUID> then =
                principals.calledAt(name, moment).stream().map(Principal::id).toList();
        return then.isEmpty()
                ? principals.byName(name).map(Principal::id).stream().toList()
                : then;
    }
}
