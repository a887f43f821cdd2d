package io.keydesk.identity;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import io.keydesk.change.CatalogEvent;
import io.keydesk.change.UnitOfWork;
import io.keydesk.core.Moment;
import io.keydesk.db.SqlBatches;
import io.keydesk.db.SqlTime;
import io.keydesk.db.cache.ReadCache;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Stores who is in which group, now and in the past. Rows are ended and never deleted, so that reports can look back. */
@Component
public class MembershipStore {
    private static final String GROUPS_SLOT = "groups";
    private static final int BYTES_PER_MEMBERSHIP = 100;
    private static final int ROWS_PER_STATEMENT = 1000;

    private record IdentitiesKey(UUID principalId, Set<UUID> claimedGroupIds) {}

    /** The result of a walk up the groups depends on many entries of the cache, so it counts only until the next eviction. */
    private record Identities(long evictions, Set<UUID> ids) {}

    private record CurrentRow(long rowId, Membership membership) {}

    private final MembershipRepository rows;
    private final JdbcClient sql;
    private final ReadCache cache;

    MembershipStore(MembershipRepository rows, JdbcClient sql, ReadCache cache) {
        this.rows = rows;
        this.sql = sql;
        this.cache = cache;
    }

    /** Returns the groups that this principal is directly in. */
    public List<Membership> of(UUID memberId) {
        return cache.get(
                memberId,
                GROUPS_SLOT,
                () -> weighed(currentRows("member_id", memberId)
                        .map(CurrentRow::membership)
                        .toList()));
    }

    /** Returns the groups that the principal's newest token named. */
    public Set<UUID> claimedGroupsOf(UUID memberId) {
        return of(memberId).stream()
                .filter(Membership::claimed)
                .map(Membership::groupId)
                .collect(Collectors.toSet());
    }

    /**
     * Reads the direct groups of many principals at once, so that a token with thousands of groups does not cost a
     * statement for each.
     */
    private Collection<List<Membership>> ofAll(List<UUID> memberIds) {
        if (memberIds.size() == 1) {
            return List.of(of(memberIds.get(0)));
        }
        if (!cache.isOpen()) {
            return List.of(above(memberIds, Moment.PRESENT));
        }
        return cache.<List<Membership>>getAll(memberIds, GROUPS_SLOT, missing -> {
                    Map<UUID, List<Membership>> found = above(missing, Moment.PRESENT).stream()
                            .collect(Collectors.groupingBy(Membership::memberId));
                    return id -> weighed(found.getOrDefault(id, List.of()));
                })
                .values();
    }

    private static ReadCache.Weighed<List<Membership>> weighed(List<Membership> found) {
        return new ReadCache.Weighed<>(found, BYTES_PER_MEMBERSHIP * found.size());
    }

    /**
     * Returns the ids of the principal, of the groups that its token names, and of every group that holds one of those,
     * at any depth. Stored memberships that came from other tokens do not count.
     */
    public Set<UUID> identities(UUID principalId, Set<UUID> claimedGroupIds) {
        if (!cache.isOpen()) {
            return walkUp(principalId, claimedGroupIds);
        }
        IdentitiesKey key = new IdentitiesKey(principalId, claimedGroupIds);
        long evictions = cache.evictions();
        Identities known = cache.<Identities>peek(key).orElse(null);
        if (known != null && known.evictions() == evictions) {
            return known.ids();
        }
        Set<UUID> found = walkUp(principalId, claimedGroupIds);
        // Grants are cached by this set, and are found quickest by the very same object.
        Set<UUID> ids = known != null && known.ids().equals(found) ? known.ids() : ImmutableSet.copyOf(found);
        cache.put(key, new ReadCache.Weighed<>(new Identities(evictions, ids), BYTES_PER_MEMBERSHIP * ids.size()));
        return ids;
    }

    private Set<UUID> walkUp(UUID principalId, Set<UUID> claimedGroupIds) {
        Set<UUID> found = new HashSet<>(claimedGroupIds);
        found.add(principalId);
        List<UUID> level = new ArrayList<>(claimedGroupIds);
        addNewGroups(of(principalId), found, level);
        while (!level.isEmpty()) {
            List<UUID> next = new ArrayList<>();
            ofAll(level).forEach(memberships -> addNewGroups(memberships, found, next));
            level = next;
        }
        return found;
    }

    private static void addNewGroups(List<Membership> memberships, Set<UUID> found, List<UUID> toVisit) {
        for (Membership membership : memberships) {
            UUID group = membership.groupId();
            if (!membership.claimed() && found.add(group) && !group.equals(Principal.EVERYONE)) {
                toVisit.add(group);
            }
        }
    }

    /** Returns the memberships that put these principals directly into a group at the moment. */
    public List<Membership> above(Collection<UUID> memberIds, Moment moment) {
        return SqlBatches.of(memberIds, ids -> rows.ofMembers(ids, moment.recorded()));
    }

    /** Returns the memberships of the direct members that these groups had at the moment. */
    public List<Membership> below(Collection<UUID> groupIds, Moment moment) {
        return SqlBatches.of(groupIds, ids -> rows.ofGroups(ids, moment.recorded()));
    }

    /**
     * Puts one principal into many groups.
     *
     * @param claimed whether the memberships come from a token's groups claim
     */
    public void join(UnitOfWork work, UUID memberId, Collection<UUID> groupIds, boolean claimed) {
        work.emit(new CatalogEvent.MembershipsChanged(List.of(memberId)));
        insert(work, "member_id, group_id", memberId, groupIds, claimed);
    }

    /** Puts many principals into one group. */
    public void addMembers(UnitOfWork work, UUID groupId, Collection<UUID> memberIds) {
        work.emit(new CatalogEvent.MembershipsChanged(memberIds));
        insert(work, "group_id, member_id", groupId, memberIds, /* claimed= */ false);
    }

    /**
     * Takes one principal out of many groups.
     *
     * @param claimed whether to end the memberships that came from a token's groups claim, or else the others
     */
    public void leave(UnitOfWork work, UUID memberId, Set<UUID> groupIds, boolean claimed) {
        end(
                work,
                currentRows("member_id", memberId)
                        .filter(row -> row.membership().claimed() == claimed
                                && groupIds.contains(row.membership().groupId())));
    }

    /** Takes many principals out of one group. Memberships that came from a token's groups claim stay. */
    public void removeMembers(UnitOfWork work, UUID groupId, Set<UUID> memberIds) {
        end(
                work,
                currentRows("group_id", groupId)
                        .filter(row -> !row.membership().claimed()
                                && memberIds.contains(row.membership().memberId())));
    }

    /** Ends the principal's memberships that came from a token's groups claim. */
    public void endClaimed(UnitOfWork work, UUID memberId) {
        end(
                work,
                currentRows("member_id", memberId)
                        .filter(row -> row.membership().claimed()));
    }

    /** Ends every membership in which the principal is the member or the group. */
    public void endAllOf(UnitOfWork work, UUID principalId) {
        end(work, Stream.concat(currentRows("member_id", principalId), currentRows("group_id", principalId)));
    }

    /** Reads the memberships that have not ended. The index leads past the rows that have, however many they are. */
    private Stream<CurrentRow> currentRows(String column, UUID id) {
        String query = "select id, group_id, member_id, claimed from membership where " + column
                + " = ? and removed_at is null";
        return sql.sql(query).param(id).query(MembershipStore::currentRow).list().stream();
    }

    private static CurrentRow currentRow(ResultSet row, int number) throws SQLException {
        Membership membership =
                new Membership(row.getObject(2, UUID.class), row.getObject(3, UUID.class), row.getBoolean(4));
        return new CurrentRow(row.getLong(1), membership);
    }

    /**
     * Adds a row that pairs one principal with each of many.
     *
     * @param columns the column of the one principal, then that of the many
     */
    private void insert(UnitOfWork work, String columns, UUID one, Collection<UUID> many, boolean claimed) {
        String insert = """
                insert into membership (%s, claimed, added_by, added_at)
                select ?, many.id, ?, ?, ? from unnest(cast(? as uuid array)) as many(id)""".formatted(columns);
        for (List<UUID> batch : Iterables.partition(many, ROWS_PER_STATEMENT)) {
            sql.sql(insert)
                    .params(one, claimed, work.actor().name(), SqlTime.of(work.now()))
                    .param(batch.toArray(UUID[]::new))
                    .update();
        }
    }

    private void end(UnitOfWork work, Stream<CurrentRow> ending) {
        List<CurrentRow> all = ending.toList();
        work.emit(new CatalogEvent.MembershipsChanged(
                all.stream().map(row -> row.membership().memberId()).toList()));
        for (List<CurrentRow> batch : Iterables.partition(all, ROWS_PER_STATEMENT)) {
            sql.sql("update membership set removed_by = ?, removed_at = ? where id = any(?)")
                    .params(work.actor().name(), SqlTime.of(work.now()))
                    .param(batch.stream().map(CurrentRow::rowId).toArray(Long[]::new))
                    .update();
        }
    }
}
