package io.keydesk.store;

import static java.util.stream.Collectors.joining;

import io.keydesk.domain.Address;
import io.keydesk.domain.Kind;
import io.keydesk.domain.Name;
import io.keydesk.domain.Privilege;
import io.keydesk.domain.Securable;
import io.keydesk.domain.Stamp;
import jakarta.persistence.EntityManager;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.stereotype.Repository;

/** Objects of every kind. Dropped ones stay in the table, and are never returned. */
@Repository
public class Securables {
    /** Narrows a list to the objects on which a principal or one of its groups holds one of some privileges. */
    public record HeldBy(Set<UUID> principalIds, Set<Privilege> anyOf) {
        /** The condition that such a privilege is held on one of these JPQL expressions. */
        public String on(Conditions where, String... securableIds) {
            where.bind(Map.of(
                    "viewers",
                    principalIds,
                    "managing",
                    anyOf.stream().map(Privilege::name).toList(),
                    "now",
                    Instant.now()));
            return Stream.of(securableIds)
                    .map(id -> "exists (select 1 from GrantRow g where g.securableId = " + id
                            + " and g.principalId in :viewers and g.privilege in :managing and " + GrantRows.IN_FORCE
                            + ")")
                    .collect(joining(" or ", "(", ")"));
        }
    }

    private final SecurableRows rows;
    private final EntityManager entities;

    private final FormerNames formerNames;

    Securables(SecurableRows rows, EntityManager entities, FormerNames formerNames) {
        this.formerNames = formerNames;
        this.rows = rows;
        this.entities = entities;
    }

    Optional<Securable> root() {
        return rows.findByParentIdIsNull().map(SecurableRow::value);
    }

    public Optional<Securable> child(UUID parentId, Kind kind, Name name) {
        return rows.named(parentId, kind.nameSpace().name(), SecurableRow.LIVE, name.key())
                .map(SecurableRow::value);
    }

    public Optional<Securable> byId(UUID id) {
        return byIds(List.of(id)).stream().findFirst();
    }

    public List<Securable> byIds(Collection<UUID> ids) {
        return rows.findByIdInAndDroppedAtIsNull(ids).stream()
                .map(SecurableRow::value)
                .toList();
    }

    /** For the server's own work, which passes no gate. */
    public Address addressOf(Securable object) {
        UUID parentId = object.parentId();
        return parentId == null
                ? Address.METASTORE
                : addressOf(entities.find(SecurableRow.class, parentId).value()).child(object.kind(), object.name());
    }

    /** Up to {@code limit} children in name order, from after the given {@link Name#key()}. */
    public List<Securable> children(UUID parentId, Kind kind, @Nullable HeldBy filter, byte[] after, int limit) {
        String nameSpace = kind.nameSpace().name();
        List<SecurableRow> found = filter == null
                ? rows.page(parentId, nameSpace, SecurableRow.LIVE, after, Limit.of(limit))
                : rows.pageHeldBy(
                        parentId,
                        nameSpace,
                        SecurableRow.LIVE,
                        after,
                        filter.principalIds(),
                        filter.anyOf().stream().map(Privilege::name).toList(),
                        Instant.now(),
                        Limit.of(limit));
        return found.stream().map(SecurableRow::value).toList();
    }

    /** Staged tables do not count. */
    public boolean hasChildren(UUID parentId) {
        return Stream.of(Kind.values())
                .map(Kind::nameSpace)
                .distinct()
                .anyMatch(nameSpace ->
                        rows.existsByParentIdAndNameSpaceAndSlot(parentId, nameSpace.name(), SecurableRow.LIVE));
    }

    /** Whether an external location uses this credential. */
    public boolean isDependedOn(UUID id) {
        return rows.existsByDependsOnAndDroppedAtIsNull(id);
    }

    /** Whether a live table's metadata has this UUID. */
    public boolean hasFormatId(UUID formatId) {
        return rows.existsByFormatIdAndDroppedAtIsNull(formatId);
    }

    public void insert(Securable securable) {
        entities.persist(new SecurableRow().set(securable));
        entities.flush();
    }

    public void update(Securable securable) {
        SecurableRow row = entities.find(SecurableRow.class, securable.id());
        if (!row.name.equals(securable.name().toString()) || !Objects.equals(row.parentId, securable.parentId())) {
            formerNames.add(
                    row.id, row.parentId, Name.of(row.name), securable.updated().at());
        }
        row.set(securable);
    }

    /**
     * Marks an object and all below it as dropped, and returns how many that is. The stamp's time, which the clock
     * gives to one change only, identifies them afterwards.
     */
    public int drop(UUID id, Stamp stamp) {
        UUID drop = UUID.randomUUID();
        int total = 0;
        for (int level = rows.drop(id, drop, stamp.by(), stamp.at());
                level > 0;
                level = rows.dropNextLevel(drop, stamp.by(), stamp.at())) {
            total += level;
        }
        return total;
    }
}
