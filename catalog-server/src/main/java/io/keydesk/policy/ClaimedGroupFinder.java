package io.keydesk.policy;

import io.keydesk.core.Moment;
import io.keydesk.identity.Membership;
import io.keydesk.identity.MembershipStore;
import io.keydesk.identity.Principal;
import io.keydesk.identity.PrincipalStore;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Component;

/**
 * Finds the groups in which someone is only because a token says so. A token can leave that out, and its holder would be free
 * of the policy.
 */
@Component
class ClaimedGroupFinder {
    private final MembershipStore memberships;
    private final PrincipalStore principals;

    ClaimedGroupFinder(MembershipStore memberships, PrincipalStore principals) {
        this.memberships = memberships;
        this.principals = principals;
    }

    /** Returns a sentence about the first such group by which the rule restricts, or empty if there is none. */
    Optional<String> flawIn(PolicyRule rule) {
        return rule.restrictingPrincipals()
                .distinct()
                .filter(id -> !id.equals(Principal.EVERYONE) && hasMemberOnlyByToken(id))
                .findFirst()
                .flatMap(principals::byId)
                .map(group -> "The group " + group.name()
                        + " has members that only their tokens name, and a token can leave a group out."
                        + " Provision its members, or restrict everyone and name the others in except.");
    }

    private boolean hasMemberOnlyByToken(UUID groupId) {
        Set<UUID> kept = new HashSet<>(Set.of(groupId));
        Set<UUID> claimed = new HashSet<>();
        Collection<UUID> level = List.of(groupId);
        while (!level.isEmpty()) {
            List<Membership> below = memberships.below(level, Moment.PRESENT);
            below.stream().filter(Membership::claimed).map(Membership::memberId).forEach(claimed::add);
            level = below.stream()
                    .filter(member -> !member.claimed())
                    .map(Membership::memberId)
                    .filter(kept::add)
                    .toList();
        }
        return !kept.containsAll(claimed);
    }
}
