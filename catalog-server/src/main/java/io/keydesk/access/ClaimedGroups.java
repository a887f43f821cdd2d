package io.keydesk.access;

import io.keydesk.audit.AuditEvent;
import io.keydesk.audit.AuditTrail;
import io.keydesk.domain.Membership;
import io.keydesk.domain.Moment;
import io.keydesk.domain.Name;
import io.keydesk.domain.Principal;
import io.keydesk.domain.Stamp;
import io.keydesk.settings.Settings;
import io.keydesk.store.Clock;
import io.keydesk.store.Memberships;
import io.keydesk.store.Principals;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.stereotype.Component;

/** The groups claim of a provider's token. It counts for its own request; what is stored of it is for reports alone. */
@Component
class ClaimedGroups {
    private final Map<String, String> claimByIssuer;
    private final Principals principals;
    private final Memberships memberships;
    private final Clock clock;
    private final AuditTrail audit;

    ClaimedGroups(Settings settings, Principals principals, Memberships memberships, Clock clock, AuditTrail audit) {
        this.claimByIssuer = settings.auth().issuers().stream()
                .collect(Collectors.toUnmodifiableMap(Settings.Issuer::url, Settings.Issuer::groupsClaim));
        this.principals = principals;
        this.memberships = memberships;
        this.clock = clock;
        this.audit = audit;
    }

    Set<UUID> of(Jwt token, Principal principal, String requestId) {
        Object claim = token.getClaims()
                .get(claimByIssuer.get(String.valueOf(token.getClaims().get("iss"))));
        Set<String> words = claim == null
                ? Set.of()
                : (claim instanceof Collection<?> many ? many.stream() : Stream.of(claim))
                        .filter(String.class::isInstance)
                        .map(String.class::cast)
                        .filter(Name::isPrincipal)
                        .collect(Collectors.toSet());
        Set<UUID> claimed = principals.groupsCalled(words);
        return claimed.equals(lastSeen(principal))
                ? claimed
                : clock.tick(now -> remember(
                        principal,
                        principals.groupsCalled(words),
                        new Stamp(principal.name().toString(), now),
                        requestId));
    }

    Set<UUID> lastSeen(Principal principal) {
        return memberships.of(principal.id()).stream()
                .filter(Membership::claimed)
                .map(Membership::groupId)
                .collect(Collectors.toSet());
    }

    private Set<UUID> remember(Principal principal, Set<UUID> claimed, Stamp stamp, String requestId) {
        Set<UUID> before = lastSeen(principal);
        if (!before.equals(claimed)) {
            before.stream()
                    .filter(group -> !claimed.contains(group))
                    .forEach(group -> memberships.end(new Membership(group, principal.id(), true), stamp));
            claimed.stream()
                    .filter(group -> !before.contains(group))
                    .forEach(group -> memberships.add(new Membership(group, principal.id(), true), stamp));
            List<String> names = principals.at(claimed, Moment.of(null)).values().stream()
                    .map(group -> group.name().toString())
                    .sorted()
                    .toList();
            audit.addToTransaction(new AuditEvent(
                    stamp,
                    principal.id(),
                    requestId,
                    Operation.CLAIM_GROUPS.name(),
                    null,
                    AuditEvent.Outcome.ALLOWED,
                    null,
                    Map.of("groups", names)));
        }
        return claimed;
    }
}
