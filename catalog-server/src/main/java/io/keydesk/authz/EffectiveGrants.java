package io.keydesk.authz;

import com.google.common.collect.Sets;
import io.keydesk.acl.Grant;
import io.keydesk.acl.GrantStore;
import io.keydesk.acl.PrivilegeFilter;
import io.keydesk.core.Moment;
import io.keydesk.identity.Membership;
import io.keydesk.identity.MembershipStore;
import io.keydesk.identity.Principal;
import io.keydesk.identity.PrincipalStore;
import io.keydesk.object.DroppedObjects;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Component;

/**
 * This is the one source of who counts as whom and of which grants they hold, now or at an earlier time. The gate,
 * {@code explain} and every report read it, and give what they read to the same policy, so they cannot disagree.
 */
@Component
public class EffectiveGrants {
    private final GrantStore grants;
    private final MembershipStore memberships;
    private final PrincipalStore principals;

    EffectiveGrants(GrantStore grants, MembershipStore memberships, PrincipalStore principals) {
        this.grants = grants;
        this.memberships = memberships;
        this.principals = principals;
    }

    /** Returns the ids whose grants count for this request: the caller's own, and those of all its groups. */
    Set<UUID> identitiesOf(Caller caller) {
        return memberships.identities(caller.id(), caller.claimedGroupIds());
    }

    /**
     * Returns the ids whose grants count for a principal that is not making the request, with the groups of its newest
     * token. A disabled or deleted principal has none.
     */
    Set<UUID> identitiesAsLastSeen(UUID principalId) {
        if (principals.byId(principalId).filter(Principal::active).isEmpty()) {
            return Set.of();
        }
        return memberships.identities(principalId, memberships.claimedGroupsOf(principalId));
    }

    /** Returns the principal and all the groups that it was in at that moment. */
    public Set<UUID> identitiesAt(UUID principalId, Moment moment) {
        return groupsAt(List.of(principalId), moment)
                .membershipPaths(principalId)
                .keySet();
    }

    /** Returns the ids whose grants count for the principal now or, if it is a group, for any member that it may have. */
    public Set<UUID> identitiesOfAnyMember(UUID principalId) {
        return Sets.union(identitiesAt(principalId, Moment.PRESENT), Set.of(Principal.EVERYONE))
                .immutableCopy();
    }

    /** Returns these principals with all of their groups, for a report that shows how a grant reaches someone. */
    public GroupGraph groupsAt(Collection<UUID> principalIds, Moment moment) {
        return new GroupGraph(principalIds, memberships, principals, moment);
    }

    /** Returns these principals, and everyone who was in one of them at that moment, directly or through other groups. */
    public Set<UUID> withMembers(Set<UUID> principalIds, Moment moment) {
        Set<UUID> all = new HashSet<>(principalIds);
        Collection<UUID> level = principalIds;
        while (!level.isEmpty()) {
            level = memberships.below(level, moment).stream()
                    .map(Membership::memberId)
                    .filter(all::add)
                    .toList();
        }
        return all;
    }

    /** Returns the active users and services among these principals and their members. */
    public Population populationOf(Set<UUID> principalIds, Moment moment) {
        Set<UUID> all = withMembers(principalIds, moment);
        return new Population(all, groupsAt(all, moment));
    }

    /**
     * Returns what these identities hold now on the levels of one object, without grants that others make needless. It reads the cache, so
     * it suits every request.
     */
    List<Grant> heldOnChain(Set<UUID> identities, List<UUID> chain) {
        List<Grant> held = new ArrayList<>();
        for (UUID level : chain) {
            held.addAll(grants.decisiveFor(identities, level));
        }
        return held;
    }

    /** Returns what these identities held at that moment on any number of objects. It reads the database. */
    public List<Grant> heldBy(Set<UUID> identities, Collection<UUID> securableIds, Moment moment) {
        if (moment instanceof Moment.Present) {
            return grants.heldOnAny(identities, securableIds);
        }
        return ofEveryone(securableIds, moment).stream()
                .filter(grant -> identities.contains(grant.principalId()))
                .toList();
    }

    /** Returns what these identities hold now on a catalog or schema and on all in it, up to a limit. */
    public List<Grant> heldWithin(Set<UUID> identities, UUID containerId, int limit) {
        return grants.heldWithin(identities, containerId, limit);
    }

    /** Returns what these identities hold now on any object, up to a limit. */
    public List<Grant> heldAnywhere(Set<UUID> identities, int limit) {
        return grants.heldWithin(identities, null, limit);
    }

    /** Returns all grants and ownerships that were in force on these objects at that moment. */
    public List<Grant> ofEveryone(Collection<UUID> securableIds, Moment moment) {
        return grants.on(securableIds, moment);
    }

    /**
     * Returns what these identities would hold on the levels of a dropped object once it and its dropped ancestors were
     * restored.
     */
    List<Grant> heldIfRestored(Set<UUID> identities, List<DroppedObjects.Level> levels) {
        List<Grant> held = new ArrayList<>();
        for (DroppedObjects.Level level : levels) {
            UUID id = level.object().id();
            held.addAll(level.drop() == null ? grants.heldBy(identities, id) : grants.endedBy(level.drop(), id));
        }
        held.removeIf(grant -> !identities.contains(grant.principalId()));
        return held;
    }

    /** Returns those of these objects that the filter keeps. */
    public Set<UUID> keptBy(PrivilegeFilter filter, List<UUID> securableIds) {
        return grants.filterByPrivilege(securableIds, filter);
    }
}
