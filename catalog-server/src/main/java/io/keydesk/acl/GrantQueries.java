package io.keydesk.acl;

import io.keydesk.core.Moment;
import io.keydesk.core.Privilege;
import io.keydesk.db.SqlBatches;
import io.keydesk.db.SqlTime;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Reads and ends grants with tuned SQL. It does without JPA, because Hibernate translates a query with a list anew on every
 * call, and these queries run under the write lock.
 */
@Component
class GrantQueries {
    private static final String COLUMNS = """
        select g.id, g.securable_id, g.principal_id, (select p.name from principal p where p.id = g.principal_id),
               g.privilege, g.expires_at, g.revoked_by
        from privilege_grant g where\s""";

    private static final String UNEXPIRED = COLUMNS + "(g.expires_at is null or g.expires_at > ?) and ";

    private static final String IN_FORCE = UNEXPIRED + "g.revoked_at is null and ";

    /** This condition holds for an ended grant {@code g} unless its holder was deleted after it ended. */
    static final String HOLDER_REMAINS =
            "not exists (select 1 from principal gone where gone.id = g.principal_id and gone.deleted_at > g.revoked_at)";

    /**
     * Reads the grants in force on many objects. It tests revoked_by, which no index holds, and not revoked_at: given a
     * list for an index's first column and any condition on a later one, H2 walks the whole index.
     */
    static final String ON_ANY = UNEXPIRED + "g.revoked_by is null and g.securable_id = any(?) order by g.id";

    /** An object with more rows than this, ended ones included, is crowded. No caller's request reads them all. */
    private static final int MAX_UNCROWDED_ROWS = 200;

    private static final int USUAL_ROWS_PER_OBJECT = 20;

    private static final String ON_ANY_AT_MOMENT = UNEXPIRED + """
            g.securable_id = any(?) and g.granted_at <= ? and (g.revoked_at is null or g.revoked_at > ?)
            order by g.id""";

    /**
     * Reads the first rows of one object from an index, whatever the statistics say. The order keeps PostgreSQL from
     * scanning the table, and would be dropped beside an equality. The limit is a subquery, because PostgreSQL reads
     * all rows and sorts them when it expects fewer than a limit that it knows.
     */
    static final String FIRST_ROWS = COLUMNS + """
            g.securable_id >= ? and g.securable_id <= ?
            order by g.securable_id limit (select %d)""".formatted(MAX_UNCROWDED_ROWS + 1);

    /** Finds the crowded ones among many objects, in the same way as {@link #FIRST_ROWS}. */
    static final String CROWDED = """
        select t.id from unnest(cast(? as uuid array)) as t(id)
        where (select g.securable_id from privilege_grant g where g.securable_id >= t.id and g.securable_id <= t.id
               order by g.securable_id limit 1 offset (select %d)) is not null""".formatted(MAX_UNCROWDED_ROWS);

    /**
     * Finds the grants of many principals on one object. A subquery runs once for each principal; a join or a list
     * would let the database walk the object's grants instead. The order keeps PostgreSQL from walking the principal's
     * grants on other objects.
     */
    static final String IDS_HELD = """
        select array(select g.id from privilege_grant g
                     where g.securable_id = ? and g.principal_id = t.id and g.revoked_at is null
                     order by g.securable_id, g.principal_id, g.revoked_at)
        from unnest(cast(? as uuid array)) as t(id)""";

    private static final String OWNED = """
        from grant_history
        where principal_id = ? and privilege = 'OWNER' and revoked_by is null
          and securable_type not in ('metastore', 'staging_table')""";

    /** Up to this many principals, a statement for each is no more than the two that serve any number. */
    static final int MAX_PRINCIPALS_QUERIED_SINGLY = 2;

    /**
     * The result of reading everyone's grants on some objects.
     *
     * @param grants those in force on the objects that are not crowded
     * @param crowdedIds the objects whose grants were not read
     */
    record GrantsUpToLimit(List<Grant> grants, Set<UUID> crowdedIds) {}

    private record StoredGrant(Grant grant, boolean inForce) {}

    private final JdbcClient sql;
    private final Clock clock;

    GrantQueries(JdbcClient sql, Clock clock) {
        this.sql = sql;
        this.clock = clock;
    }

    /**
     * Reads what these principals hold on the object. The cost grows with the number of principals, and not with the
     * number of the object's grants.
     */
    List<Grant> heldBy(Set<UUID> principalIds, UUID securableId) {
        List<Grant> held = new ArrayList<>();
        if (principalIds.size() <= MAX_PRINCIPALS_QUERIED_SINGLY) {
            for (UUID id : principalIds) {
                held.addAll(sql.sql(IN_FORCE + "g.securable_id = ? and g.principal_id = ?")
                        .params(SqlTime.of(clock.instant()), securableId, id)
                        .query(GrantQueries::grant)
                        .list());
            }
        } else {
            List<Long> grantIds = SqlBatches.of(principalIds, batch -> idsHeld(batch, securableId));
            held.addAll(SqlBatches.of(
                    grantIds,
                    batch -> inForce(sql.sql(COLUMNS + "g.id = any(?)")
                            .param(batch.toArray(Long[]::new))
                            .query(this::storedGrant)
                            .list())));
        }
        held.sort(Comparator.comparing(Grant::id));
        return held;
    }

    private List<Long> idsHeld(List<UUID> principalIds, UUID securableId) {
        List<Long> ids = new ArrayList<>();
        sql.sql(IDS_HELD).params(securableId, principalIds.toArray(UUID[]::new)).query(row -> {
            for (Object id : (Object[]) row.getArray(1).getArray()) {
                ids.add((Long) id);
            }
        });
        return ids;
    }

    /** Reads everyone's grants where that is cheap, and tells on which objects it is not. */
    GrantsUpToLimit uncrowded(Collection<UUID> securableIds) {
        if (securableIds.size() == 1) {
            UUID id = securableIds.iterator().next();
            List<StoredGrant> rows =
                    sql.sql(FIRST_ROWS).params(id, id).query(this::storedGrant).list();
            return rows.size() > MAX_UNCROWDED_ROWS
                    ? new GrantsUpToLimit(List.of(), Set.copyOf(securableIds))
                    : new GrantsUpToLimit(inForce(rows), Set.of());
        }
        Set<UUID> crowdedIds = new HashSet<>();
        List<Grant> grants = SqlBatches.of(securableIds, batch -> readUncrowded(batch, crowdedIds));
        return new GrantsUpToLimit(grants, crowdedIds);
    }

    /** Returns the grants on those of the objects that are not crowded, and adds the others to {@code crowdedIds}. */
    private List<Grant> readUncrowded(List<UUID> securableIds, Set<UUID> crowdedIds) {
        // Few lists hold a crowded object, so one statement is tried first.
        int limit = MAX_UNCROWDED_ROWS + USUAL_ROWS_PER_OBJECT * securableIds.size();
        UUID[] ids = securableIds.toArray(UUID[]::new);
        List<StoredGrant> rows = sql.sql(COLUMNS + "g.securable_id = any(?) limit ?")
                .params(ids, limit)
                .query(this::storedGrant)
                .list();
        if (rows.size() < limit) {
            return inForce(rows);
        }
        crowdedIds.addAll(sql.sql(CROWDED)
                .param(ids)
                .query((row, number) -> row.getObject(1, UUID.class))
                .list());
        return on(securableIds.stream().filter(id -> !crowdedIds.contains(id)).toList());
    }

    private static List<Grant> inForce(List<StoredGrant> rows) {
        return rows.stream()
                .filter(StoredGrant::inForce)
                .map(StoredGrant::grant)
                .sorted(Comparator.comparing(Grant::id))
                .toList();
    }

    private List<Grant> on(Collection<UUID> securableIds) {
        return SqlBatches.of(
                securableIds,
                ids -> sql.sql(ON_ANY)
                        .params(SqlTime.of(clock.instant()), ids.toArray(UUID[]::new))
                        .query(GrantQueries::grant)
                        .list());
    }

    List<Grant> on(Collection<UUID> securableIds, Moment moment) {
        OffsetDateTime recorded = SqlTime.of(moment.recorded());
        return sql.sql(ON_ANY_AT_MOMENT)
                .params(SqlTime.of(moment.instant(clock)), securableIds.toArray(UUID[]::new), recorded, recorded)
                .query(GrantQueries::grant)
                .list();
    }

    List<Grant> owners(UUID securableId) {
        return sql.sql(IN_FORCE + "g.securable_id = ? and g.privilege = 'OWNER'")
                .params(SqlTime.of(clock.instant()), securableId)
                .query(GrantQueries::grant)
                .list();
    }

    /** @param containerId the catalog or schema on and in which to look, or null to look everywhere */
    List<Grant> heldWithin(List<UUID> principalIds, @Nullable UUID containerId, int limit) {
        String inContainer = """
            and exists (select 1 from securable s join securable parent on parent.id = s.parent_id
                        where s.id = g.securable_id and ? in (s.id, parent.id, parent.parent_id))""";
        List<Object> values = new ArrayList<>(List.of(SqlTime.of(clock.instant()), principalIds.toArray(UUID[]::new)));
        if (containerId != null) {
            values.add(containerId);
        }
        values.add(limit);
        String query = UNEXPIRED + "g.revoked_by is null and g.principal_id = any(?) "
                + (containerId == null ? "" : inContainer);
        return sql.sql(query + " order by g.id limit ?")
                .params(values)
                .query(GrantQueries::grant)
                .list();
    }

    /** Ends a grant, unless it has ended or expired by then. */
    void end(long grantId, String by, Instant now, @Nullable String reason) {
        sql.sql("""
                        update privilege_grant set revoked_by = ?, revoked_at = ?, revoke_reason = ?
                        where id = ? and revoked_by is null and (expires_at is null or expires_at > ?)""")
                .params(Arrays.asList(by, SqlTime.of(now), reason, grantId, SqlTime.of(now)))
                .update();
    }

    Optional<String> reasonFor(long grantId) {
        return sql.sql("select reason from privilege_grant where id = ?")
                .param(grantId)
                .query(String.class)
                .optional();
    }

    List<Grant> ownershipsOf(UUID principalId, int limit) {
        String query = IN_FORCE + "g.principal_id = ? and g.privilege = 'OWNER' and exists (select 1 from securable s"
                + " where s.id = g.securable_id and s.kind not in ('METASTORE', 'STAGING_TABLE')) limit ?";
        return sql.sql(query)
                .params(SqlTime.of(clock.instant()), principalId, limit)
                .query(GrantQueries::grant)
                .list();
    }

    int countOwnedBy(UUID principalId) {
        return sql.sql("select count(*) " + OWNED)
                .param(principalId)
                .query(Integer.class)
                .single();
    }

    List<String> namesOwnedBy(UUID principalId, int limit) {
        return sql.sql("select securable_type, securable " + OWNED + " order by id limit ?")
                .params(principalId, limit)
                .query((row, number) -> row.getString(1) + " " + row.getString(2))
                .list();
    }

    /** Reads the grants that a drop ended, and that would be in force without it. */
    List<Grant> endedByDrop(UUID securableId, Instant drop) {
        return sql.sql(UNEXPIRED + "g.securable_id = ? and g.revoked_at = ? and " + HOLDER_REMAINS)
                .params(SqlTime.of(clock.instant()), securableId, SqlTime.of(drop))
                .query(GrantQueries::grant)
                .list();
    }

    private StoredGrant storedGrant(ResultSet row, int number) throws SQLException {
        Grant grant = grant(row, number);
        boolean expired = grant.expiresAt() != null && !grant.expiresAt().isAfter(clock.instant());
        boolean revoked = row.getString(7) != null;
        return new StoredGrant(grant, !revoked && !expired);
    }

    private static Grant grant(ResultSet row, int number) throws SQLException {
        OffsetDateTime expiry = row.getObject(6, OffsetDateTime.class);
        return new Grant(
                row.getLong(1),
                row.getObject(2, UUID.class),
                row.getObject(3, UUID.class),
                row.getString(4),
                Privilege.valueOf(row.getString(5)),
                expiry == null ? null : expiry.toInstant());
    }
}
