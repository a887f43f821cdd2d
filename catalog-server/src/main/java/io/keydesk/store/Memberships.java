package io.keydesk.store;

import io.keydesk.domain.Membership;
import io.keydesk.domain.Moment;
import io.keydesk.domain.Principal;
import io.keydesk.domain.Stamp;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Who is in which group, now and before. Rows are ended and never deleted. */
@Component
public class Memberships {
    private final MembershipRows rows;

    private final ReadCache cache;
    private final ChangeLog log;

    Memberships(MembershipRows rows, ReadCache cache, ChangeLog log) {
        this.cache = cache;
        this.log = log;
        this.rows = rows;
    }

    /** The groups that this principal is directly in. */
    public List<Membership> of(UUID memberId) {
        return cache.get(memberId, "groups", () -> {
            List<Membership> found = above(List.of(memberId), Moment.of(null));
            return new ReadCache.Weighed<>(found, 100 * found.size());
        });
    }

    /** The principal, the groups that its token claims, and every group that holds one of those. */
    public Set<UUID> identities(UUID principalId, Set<UUID> claimedGroupIds) {
        Set<UUID> found = new HashSet<>(claimedGroupIds);
        found.add(principalId);
        Deque<UUID> open = new ArrayDeque<>(found);
        for (UUID member = open.poll(); member != null; member = open.poll()) {
            for (Membership membership : of(member)) {
                UUID group = membership.groupId();
                if (!membership.claimed() && found.add(group) && !group.equals(Principal.EVERYONE)) {
                    open.add(group);
                }
            }
        }
        return found;
    }

    public List<Membership> above(Collection<UUID> memberIds, Moment moment) {
        return Batches.of(memberIds, ids -> rows.above(ids, moment.recorded()));
    }

    public List<Membership> below(Collection<UUID> groupIds, Moment moment) {
        return Batches.of(groupIds, ids -> rows.below(ids, moment.recorded()));
    }

    public void add(Membership membership, Stamp stamp) {
        MembershipRow row = new MembershipRow();
        row.groupId = membership.groupId();
        row.memberId = membership.memberId();
        row.claimed = membership.claimed();
        row.addedBy = stamp.by();
        row.addedAt = stamp.at();
        rows.save(row);
        log.touch(membership.memberId());
    }

    public void end(Membership membership, Stamp stamp) {
        log.touch(membership.memberId());
        rows.end(membership.groupId(), membership.memberId(), membership.claimed(), stamp.by(), stamp.at());
    }

    /** As a member and as a group. */
    public void endAllOf(UUID principalId, Stamp stamp) {
        Stream.concat(of(principalId).stream(), below(List.of(principalId), Moment.of(null)).stream())
                .forEach(membership -> end(membership, stamp));
    }
}
