package io.keydesk.store;

import io.keydesk.domain.Grant;
import io.keydesk.domain.Name;
import io.keydesk.domain.Securable;
import io.keydesk.domain.Stamp;
import io.keydesk.domain.StoragePath;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** The objects of one drop, which its time identifies, with their grants and claims. */
@Component
public class Dropped {
    private static final String OBJECTS = "(select id from securable where dropped_at = ?)";

    /** @param droppedAt null if it is live */
    public record Level(Securable object, @Nullable Instant droppedAt) {}

    /** @param stranded its external location was deleted */
    public record Claim(long id, UUID securableId, StoragePath path, boolean stranded) {}

    private final SecurableRows rows;
    private final GrantQueries grants;
    private final JdbcTemplate sql;
    private final ChangeLog log;
    private final SearchTexts texts;

    Dropped(SecurableRows rows, GrantQueries grants, JdbcTemplate sql, ChangeLog log, SearchTexts texts) {
        this.texts = texts;
        this.rows = rows;
        this.grants = grants;
        this.sql = sql;
        this.log = log;
    }

    /** The metastore, then each level down to the object, whether dropped or not. */
    public List<Level> chain(UUID id) {
        Deque<Level> chain = new ArrayDeque<>();
        for (UUID next = id; next != null; ) {
            SecurableRow row = rows.findByIdIn(List.of(next)).get(0);
            chain.push(new Level(row.value(), row.droppedAt));
            next = row.parentId;
        }
        return List.copyOf(chain);
    }

    /** Whether dropped or not. */
    public Optional<Securable> object(UUID id) {
        return rows.findByIdIn(List.of(id)).stream().findFirst().map(SecurableRow::value);
    }

    /** The grants that a restore would bring back. */
    public List<Grant> grantsOn(UUID id, Instant drop) {
        return grants.endedByDrop(id, drop);
    }

    /** A table of the drop whose Iceberg UUID another entry has had since. */
    public Optional<Securable> withALaterTwin(Instant drop) {
        return rows.droppedWithALaterTwin(drop, Limit.of(1)).stream()
                .findFirst()
                .map(SecurableRow::value);
    }

    /** The folders that the server chose, and so may purge. */
    public List<Claim> managedClaims(Instant drop) {
        return claims("managed = true and purpose = 'DATA'", drop);
    }

    public List<Claim> releasedClaims(Instant drop) {
        return claims("purpose = 'RELEASED'", drop);
    }

    private List<Claim> claims(String which, Instant drop) {
        return sql.query(
                "select id, securable_id, path, stranded from claim where " + which + " and securable_id in " + OBJECTS
                        + " order by id",
                (row, number) -> new Claim(
                        row.getLong(1),
                        row.getObject(2, UUID.class),
                        StoragePath.ofKey(row.getBytes(3)),
                        row.getBoolean(4)),
                GrantQueries.time(drop));
    }

    /** Whether an object that was dropped later had used any of this folder. */
    public boolean wasUsedSince(StoragePath path, Instant drop) {
        List<Object> values = new ArrayList<>(List.of(GrantQueries.time(drop), path.key(), path.endKey()));
        values.addAll(path.ancestorKeys());
        return !sql.queryForList(
                        "select 1 from claim c join securable s on s.id = c.securable_id where c.purpose = 'RELEASED' and s.dropped_at > ? and ((c.path >= ? and c.path < ?) or c.path in (?"
                                + ", ?".repeat(values.size() - 4) + ")) limit 1",
                        Integer.class,
                        values.toArray())
                .isEmpty();
    }

    public boolean stillHolds(Claim claim) {
        return !sql.queryForList("select 1 from claim where id = ?", Integer.class, claim.id())
                .isEmpty();
    }

    public void release(Claim claim) {
        sql.update("delete from claim where id = ?", claim.id());
    }

    /** Makes the objects live again with their grants, the first of them under the given name. Their history keeps the gap. */
    public void revive(UUID id, Name name, Instant drop, Stamp restore) {
        OffsetDateTime then = GrantQueries.time(drop);
        OffsetDateTime now = GrantQueries.time(restore.at());
        log.touchEverything();
        texts.touchDroppedAt(drop);
        sql.update(
                "insert into former_name (object_id, parent_id, name, folded_name, dropped_at, ended_at) select id, parent_id, name, folded_name, dropped_at, cast(? as timestamp(6) with time zone) from securable where dropped_at = ?",
                now,
                then);
        sql.update(
                "insert into privilege_grant (securable_id, principal_id, privilege, granted_on, granted_by, granted_at, reason, expires_at)"
                        + " select g.securable_id, g.principal_id, g.privilege, g.granted_on, cast(? as varchar), cast(? as timestamp(6) with time zone), coalesce(g.reason, 'restored from the trash'), g.expires_at from privilege_grant g"
                        + " where g.securable_id in " + OBJECTS
                        + " and coalesce(g.revoked_at, g.granted_at) = ? and (g.expires_at is null or g.expires_at > ?) and "
                        + GrantQueries.HOLDER_REMAINS,
                restore.by(),
                now,
                then,
                then,
                now);
        sql.update("update securable set name = ?, folded_name = ? where id = ?", name.toString(), name.key(), id);
        sql.update(
                "update securable set slot = case when slot = id then slot else cast(? as uuid) end, dropped_by = null, dropped_at = null where dropped_at = ?",
                SecurableRow.LIVE,
                then);
    }

    /** After a purge. The objects' own rows stay, for the history of their grants. */
    public void forget(Instant drop) {
        sql.update("delete from delta_commit where table_id in " + OBJECTS, GrantQueries.time(drop));
        sql.update("delete from lineage_edge where to_id in " + OBJECTS, GrantQueries.time(drop));
        sql.update("delete from lineage_edge where from_id in " + OBJECTS, GrantQueries.time(drop));
    }
}
