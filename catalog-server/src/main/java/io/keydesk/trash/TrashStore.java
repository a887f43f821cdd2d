package io.keydesk.trash;

import static java.util.stream.Collectors.joining;

import io.keydesk.acl.PrivilegeFilter;
import io.keydesk.change.CatalogEvent;
import io.keydesk.change.UnitOfWork;
import io.keydesk.core.Kind;
import io.keydesk.core.Privilege;
import io.keydesk.db.Transactions;
import io.keydesk.db.WhereClause;
import io.keydesk.settings.Settings;
import jakarta.persistence.EntityManager;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Stores the drops that can still be restored, or whose purge has not finished. */
@Component
public class TrashStore {
    /** This event wakes the sweeper, because something in the trash need not wait for its next round. */
    record PurgeIsDue() {}

    /** This condition holds if a viewer has one of the privileges on the given object, or had it at the time of the drop. */
    private static final String PRIVILEGE_HELD_ON = """
            exists (select 1 from GrantRow g
                where g.securableId = %s and g.principalId in :viewers and g.privilege in :managing
                and (g.revokedAt is null or g.revokedAt >= t.droppedAt))""";

    private final EntityManager entities;
    private final Transactions transactions;
    private final Clock clock;
    private final Settings settings;
    private final ApplicationEventPublisher events;

    TrashStore(
            EntityManager entities,
            Transactions transactions,
            Clock clock,
            Settings settings,
            ApplicationEventPublisher events) {
        this.entities = entities;
        this.transactions = transactions;
        this.clock = clock;
        this.settings = settings;
        this.events = events;
    }

    /**
     * Puts a drop into the trash. A credential or an external location holds no files and cannot be restored, so it gets no row.
     * A staging table was never anything to restore, so it is due at once.
     */
    @EventListener
    void on(CatalogEvent.ObjectsDropped drop) {
        Kind kind = drop.address().kind();
        if (!kind.isInCatalog()) {
            return;
        }
        Duration retention =
                kind == Kind.STAGING_TABLE ? Duration.ZERO : settings.trash().retention();
        TrashRow row = new TrashRow();
        row.id = drop.topId();
        // The chain starts with the metastore, and the catalog follows it.
        row.catalogId = drop.chain().get(1);
        row.parentId = drop.parentId();
        row.kind = kind.name();
        row.fullName = drop.address().toString();
        row.objects = drop.ids().size();
        row.droppedBy = drop.stamp().by();
        row.droppedAt = drop.stamp().at();
        row.filesKept = drop.keepsFiles();
        row.purgeAfter = row.droppedAt.plus(retention);
        row.dueAt = row.purgeAfter;
        entities.persist(row);
        if (retention.isZero()) {
            events.publishEvent(new PurgeIsDue());
        }
    }

    @EventListener
    void on(CatalogEvent.ObjectsRestored event) {
        remove(event.topId());
    }

    @EventListener
    void on(CatalogEvent.ObjectsPurged event) {
        remove(event.topId());
    }

    Optional<TrashItem> byId(UUID id) {
        return Optional.ofNullable(entities.find(TrashRow.class, id)).map(TrashRow::toItem);
    }

    /**
     * Lists drops other than those of staging tables, the newest first.
     *
     * @param within keeps the drops of these catalogs and schemas, and of what lay in them; null keeps all
     * @param filter keeps at least the drops on or above which such a privilege is held, or was held at the drop; null
     *     keeps all
     * @param before keeps the drops that were made before this time; null starts with the newest
     */
    List<TrashItem> list(
            @Nullable Set<UUID> within, @Nullable PrivilegeFilter filter, @Nullable Instant before, int limit) {
        WhereClause where = new WhereClause();
        where.add("t.kind <> 'STAGING_TABLE'", Map.of());
        if (within != null) {
            where.add("(t.id in :within or t.parentId in :within or t.catalogId in :within)", Map.of("within", within));
        }
        if (before != null) {
            where.add("t.droppedAt < :before", Map.of("before", before));
        }
        if (filter != null) {
            where.add(
                    Stream.of("t.id", "t.parentId", "t.catalogId")
                            .map(PRIVILEGE_HELD_ON::formatted)
                            .collect(joining(" or ", "(", ")")),
                    Map.of(
                            "viewers",
                            filter.principalIds(),
                            "managing",
                            filter.anyOf().stream().map(Privilege::name).toList()));
        }
        return where.query(entities, TrashRow.class, "from TrashRow t", "t.droppedAt desc", limit).stream()
                .map(TrashRow::toItem)
                .toList();
    }

    /** Returns the drops that the sweeper should try to purge now, the longest overdue first. */
    List<TrashItem> due(int limit) {
        WhereClause where = new WhereClause();
        where.add("t.dueAt <= :now", Map.of("now", clock.instant()));
        return where.query(entities, TrashRow.class, "from TrashRow t", "t.dueAt", limit).stream()
                .map(TrashRow::toItem)
                .toList();
    }

    long countFailing() {
        return entities.createQuery("select count(*) from TrashRow t where t.failures > 0", Long.class)
                .getSingleResult();
    }

    /**
     * Marks the drop as being purged, and makes it due at once. The caller holds the write lock, as a restore does, so
     * that only one of the two can have the object.
     */
    void beginPurge(UnitOfWork work, UUID id) {
        work.emit(new CatalogEvent.FolderGivenUp());
        TrashRow row = entities.find(TrashRow.class, id);
        row.purging = true;
        row.dueAt = Instant.EPOCH;
    }

    /**
     * Records that a table was dropped because its files were missing, so that the sweeper spares them if they come
     * back.
     */
    public void markEmpty(UUID id) {
        entities.find(TrashRow.class, id).wasEmpty = true;
    }

    /**
     * Returns what was dropped from this catalog or schema before it, and so can be restored only after it. The oldest
     * comes first.
     */
    List<TrashItem> droppedEarlierFrom(TrashItem container) {
        WhereClause where = new WhereClause();
        where.add(
                (container.kind() == Kind.CATALOG ? "t.catalogId" : "t.parentId") + " = :id and t.id <> :id",
                Map.of("id", container.id()));
        where.add("t.purging = false and t.kind <> 'STAGING_TABLE'", Map.of());
        return where.query(entities, TrashRow.class, "from TrashRow t", "t.droppedAt", Integer.MAX_VALUE).stream()
                .map(TrashRow::toItem)
                .toList();
    }

    /** Extends the retention of a drop. The caller holds the write lock. */
    void postpone(UUID id, Instant until) {
        TrashRow row = entities.find(TrashRow.class, id);
        row.purgeAfter = until;
        row.dueAt = until;
    }

    void recordFailure(UUID id, String why, Instant retryAt) {
        transactions.run(() -> entities.createQuery("""
                update TrashRow t set t.failures = t.failures + 1, t.failure = :why, t.dueAt = :due
                where t.id = :id""")
                .setParameter("why", why)
                .setParameter("due", retryAt)
                .setParameter("id", id)
                .executeUpdate());
    }

    private void remove(UUID id) {
        entities.createQuery("delete from TrashRow t where t.id = :id")
                .setParameter("id", id)
                .executeUpdate();
    }
}
