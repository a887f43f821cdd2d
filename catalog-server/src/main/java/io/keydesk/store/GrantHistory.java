package io.keydesk.store;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.keydesk.domain.GrantEntry;
import io.keydesk.domain.GrantFilter;
import io.keydesk.domain.Name;
import io.keydesk.domain.Privilege;
import jakarta.persistence.EntityManager;
import jakarta.persistence.TypedQuery;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Repository;

/** Queries over every grant there ever was. */
@Repository
public class GrantHistory {
    private final EntityManager entities;

    GrantHistory(EntityManager entities) {
        this.entities = entities;
    }

    /** @param viewer null for all rows; else its own, and those of objects on or above which it holds such a privilege */
    public List<GrantEntry> find(GrantFilter filter, Securables.@Nullable HeldBy viewer, long afterId, int limit) {
        Conditions where = new Conditions();
        where.add("h.id > :after", Map.of("after", afterId));
        if (filter.principal() != null) {
            where.add(
                    "h.principalId = (select p.id from PrincipalRow p where p.foldedName = :principal)",
                    Map.of("principal", filter.principal().key()));
        }
        if (filter.securable() != null) {
            named(where, filter.securable());
        }
        if (filter.privilege() != null) {
            where.add(
                    "h.privilege = :privilege",
                    Map.of("privilege", filter.privilege().toString()));
        }
        if (filter.asOf() != null) {
            where.add("h.grantedAt <= :asOf", Map.of("asOf", filter.asOf()));
        }
        if (!filter.includeEnded()) {
            where.add(
                    "(h.expiresAt is null or h.expiresAt > :moment)",
                    Map.of("moment", requireNonNullElse(filter.asOf(), Instant.now())));
            where.add(
                    filter.asOf() == null ? "h.revokedAt is null" : "(h.revokedAt is null or h.revokedAt > :asOf)",
                    Map.of());
        }
        if (viewer != null) {
            visibleTo(where, viewer);
        }
        TypedQuery<GrantHistoryRow> query = entities.createQuery(
                "from GrantHistoryRow h where " + where.text + " order by h.id", GrantHistoryRow.class);
        where.values.forEach(query::setParameter);
        return query.setMaxResults(limit).getResultList().stream()
                .map(row -> row.value(viewer == null ? null : viewer.principalId()))
                .toList();
    }

    private static void named(Conditions where, List<Name> parts) {
        // The metastore matches its own name, and stands above the first part of every other.
        String ids = "select top.id from SecurableRow top where top.parentId is null";
        Map<String, Object> values = new HashMap<>();
        for (int i = 0; i < parts.size(); i++) {
            String root = parts.size() == 1 ? "s0.parentId is null or " : "";
            ids =
                    "select s%1$d.id from SecurableRow s%1$d where s%1$d.foldedName = :part%1$d and (%2$ss%1$d.parentId in (%3$s))"
                            .formatted(i, root, ids);
            values.put("part" + i, parts.get(i).key());
        }
        where.add("h.securableId in (" + ids + ")", values);
    }

    private static void visibleTo(Conditions where, Securables.HeldBy viewer) {
        String managed = Stream.of("securableId", "parentId", "grandparentId")
                .map(level -> "exists (select 1 from GrantRow g where g.securableId = h." + level
                        + " and g.principalId = :viewer and g.privilege in :managing and " + GrantRows.IN_FORCE + ")")
                .collect(joining(" or "));
        where.add(
                "(h.principalId = :viewer or " + managed + ")",
                Map.of(
                        "viewer",
                        viewer.principalId(),
                        "managing",
                        viewer.anyOf().stream().map(Privilege::name).toList(),
                        "now",
                        Instant.now()));
    }

    /** Only this class's own constants go into the text; what users typed goes into the values. */
    private static final class Conditions {
        private final StringJoiner text = new StringJoiner(" and ");
        private final Map<String, Object> values = new HashMap<>();

        void add(String condition, Map<String, Object> parameters) {
            text.add(condition);
            values.putAll(parameters);
        }
    }
}
