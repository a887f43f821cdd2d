package io.keydesk.store;

import io.keydesk.domain.Grant;
import io.keydesk.domain.Moment;
import io.keydesk.domain.Privilege;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Reads grants. It is plain SQL, because Hibernate translates a query with a list anew on every call, and these run under the clock. */
@Component
class GrantQueries {
    private static final String SELECT =
            "select g.id, g.securable_id, g.principal_id, (select p.name from principal p where p.id = g.principal_id), g.privilege, g.expires_at from privilege_grant g where (g.expires_at is null or g.expires_at > ?) and ";
    private static final String IN_FORCE = SELECT + "g.revoked_at is null and ";
    static final String HOLDER_REMAINS =
            "not exists (select 1 from principal gone where gone.id = g.principal_id and gone.deleted_at > g.revoked_at)";
    /** Given a list for an index's first column and any condition on a later one, H2 walks the whole index. No index holds revoked_by. */
    static final String ON_ANY = SELECT + "g.revoked_by is null and g.securable_id = any(?) order by g.id";

    private static final int FEW_PRINCIPALS = 8;

    private final JdbcTemplate sql;

    GrantQueries(JdbcTemplate sql) {
        this.sql = sql;
    }

    /** Never with a list of principals: H2 might then walk all of a principal's grants. */
    List<Grant> heldBy(Set<UUID> principalIds, UUID securableId) {
        Stream<Grant> held = principalIds.size() > FEW_PRINCIPALS
                ? on(List.of(securableId)).stream().filter(grant -> principalIds.contains(grant.principalId()))
                : principalIds.stream()
                        .flatMap(id -> sql
                                .query(
                                        IN_FORCE + "g.securable_id = ? and g.principal_id = ?",
                                        GrantQueries::grant,
                                        time(Instant.now()),
                                        securableId,
                                        id)
                                .stream());
        return held.sorted(Comparator.comparing(Grant::id)).toList();
    }

    List<Grant> first(int limit, UUID securableId) {
        return sql.query(
                IN_FORCE + "g.securable_id = ? limit ?", GrantQueries::grant, time(Instant.now()), securableId, limit);
    }

    List<Grant> on(Collection<UUID> securableIds) {
        return Batches.of(
                securableIds,
                ids -> sql.query(ON_ANY, GrantQueries::grant, time(Instant.now()), ids.toArray(UUID[]::new)));
    }

    List<Grant> on(Collection<UUID> securableIds, Moment moment) {
        return sql.query(
                SELECT
                        + "g.securable_id = any(?) and g.granted_at <= ? and (g.revoked_at is null or g.revoked_at > ?) order by g.id",
                GrantQueries::grant,
                time(moment.clock()),
                securableIds.toArray(UUID[]::new),
                time(moment.recorded()),
                time(moment.recorded()));
    }

    List<Grant> owners(Collection<UUID> securableIds) {
        return securableIds.size() == 1
                ? sql.query(
                        IN_FORCE + "g.securable_id = ? and g.privilege = 'OWNER'",
                        GrantQueries::grant,
                        time(Instant.now()),
                        securableIds.iterator().next())
                : on(securableIds).stream()
                        .filter(grant -> grant.privilege() == Privilege.OWNER)
                        .toList();
    }

    /** Those that a drop ended, and that would be in force without it. */
    List<Grant> endedByDrop(UUID securableId, Instant drop) {
        return sql.query(
                SELECT + "g.securable_id = ? and g.revoked_at = ? and " + HOLDER_REMAINS,
                GrantQueries::grant,
                time(Instant.now()),
                securableId,
                time(drop));
    }

    static OffsetDateTime time(Instant time) {
        return time.truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC);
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
