package io.keydesk.report;

import io.keydesk.acl.Grant;
import io.keydesk.audit.AuditHistory;
import io.keydesk.authz.AccessType;
import io.keydesk.authz.Caller;
import io.keydesk.authz.EffectiveGrants;
import io.keydesk.authz.ExplainedDecision;
import io.keydesk.authz.GrantPath;
import io.keydesk.authz.GroupGraph;
import io.keydesk.authz.LiveKey;
import io.keydesk.authz.Operation;
import io.keydesk.authz.ReportGate;
import io.keydesk.authz.ReportSubject;
import io.keydesk.authz.Restriction;
import io.keydesk.authz.Restrictions;
import io.keydesk.core.Address;
import io.keydesk.core.Kind;
import io.keydesk.core.Moment;
import io.keydesk.core.Name;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.core.Privilege;
import io.keydesk.identity.Membership;
import io.keydesk.identity.Principal;
import io.keydesk.identity.PrincipalStore;
import io.keydesk.object.PageTokens;
import io.keydesk.object.SecurableStore;
import io.keydesk.storage.LiveKeyStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Reports who can do something to one object, and why. Every answer comes from the policy that decides requests. */
@Service
public class AccessReport {
    /** A user or service that has the access, with the grants that give it. */
    public record Holder(Principal principal, List<GrantPath> via, List<Restriction.Named> restrictedBy) {}

    /** One privilege that the access needs, with the grants that give it. They are empty if the privilege is missing. */
    public record Step(Privilege needs, Address on, List<GrantPath> via) {}

    /**
     * Says why a principal has the access, or lacks it.
     *
     * @param deleted whether the principal is not active because it has been deleted, and not just disabled
     * @param keysValidUntil null unless a key that was vended still works
     */
    public record Explanation(
            boolean allowed,
            boolean active,
            boolean deleted,
            List<Step> steps,
            @Nullable Instant keysValidUntil,
            List<Restriction.Named> restrictedBy) {}

    private final ReportGate reportGate;
    private final SecurableStore securables;
    private final PrincipalStore principals;
    private final AuditHistory audit;
    private final LiveKeyStore liveKeys;
    private final PageTokens tokens;
    private final EffectiveGrants grants;
    private final Restrictions restrictions;

    AccessReport(
            ReportGate reportGate,
            SecurableStore securables,
            PrincipalStore principals,
            AuditHistory audit,
            LiveKeyStore liveKeys,
            PageTokens tokens,
            EffectiveGrants grants,
            Restrictions restrictions) {
        this.restrictions = restrictions;
        this.reportGate = reportGate;
        this.securables = securables;
        this.principals = principals;
        this.audit = audit;
        this.liveKeys = liveKeys;
        this.tokens = tokens;
        this.grants = grants;
    }

    /**
     * Lists the active users and services that have this access, in name order. A caller who may not see others gets at
     * most itself.
     *
     * @param asOf null for the present
     */
    public Page<Holder> whoCan(
            Caller caller, Address address, AccessType action, @Nullable Instant asOf, PageRequest request) {
        String list = action + " of " + Name.fold(address.phrase());
        byte[] after = tokens.position(request, list);
        ReportSubject object = reportGate.about(caller, address, asOf);
        if (!object.exists()) {
            return new Page<>(List.of(), null);
        }
        Moment moment = Moment.of(asOf);
        Map<UUID, List<Grant>> byHolder =
                grants.ofEveryone(object.chain(), moment).stream().collect(Collectors.groupingBy(Grant::principalId));
        Set<UUID> candidates =
                object.seesOthers() ? grants.withMembers(byHolder.keySet(), moment) : Set.of(caller.id());
        GroupGraph groups = grants.groupsAt(candidates, moment);
        Restrictions.OfTable policies = restrictions.at(moment).on(object.chain());
        List<Holder> found = candidates.stream()
                .filter(groups::isActive)
                .map(groups::principal)
                .filter(principal -> Arrays.compareUnsigned(principal.name().key(), after) > 0)
                .sorted(Comparator.comparing(principal -> principal.name().key(), Arrays::compareUnsigned))
                .flatMap(principal -> asHolder(principal, action, object, groups, byHolder, policies).stream())
                .limit(request.size() + 1L)
                .toList();
        return tokens.page(
                found, request, list, holder -> holder.principal().name().key());
    }

    /** Returns the object that the reports take the name to mean, and says how much of them the caller sees. */
    public ReportSubject subject(Caller caller, Address address, @Nullable Instant asOf) {
        return reportGate.about(caller, address, asOf);
    }

    /** Returns empty if the grants of the principal and its groups do not give this access. */
    private static Optional<Holder> asHolder(
            Principal principal,
            AccessType action,
            ReportSubject object,
            GroupGraph groups,
            Map<UUID, List<Grant>> grantsByHolder,
            Restrictions.OfTable policies) {
        Kind kind = object.address().kind();
        Map<UUID, List<Membership>> paths = groups.membershipPaths(principal.id());
        List<Grant> held = paths.keySet().stream()
                .flatMap(id -> grantsByHolder.getOrDefault(id, List.of()).stream())
                .sorted(Comparator.comparing(Grant::id))
                .toList();
        ExplainedDecision decision = ExplainedDecision.of(action.on(kind), kind, object.chain(), held);
        List<Restriction.Named> restrictedBy =
                Restriction.Named.all(policies.restricting(principal.name(), paths.keySet()), object.address());
        if (!decision.allowed() || !action.isLeftBy(restrictedBy)) {
            return Optional.empty();
        }
        return Optional.of(new Holder(principal, groups.via(decision.via(), paths, object::addressOf), restrictedBy));
    }

    /**
     * Explains, privilege by privilege, why a principal has this access or lacks it.
     *
     * @param asOf null for the present
     */
    public Explanation explain(Caller caller, Address address, Name name, AccessType action, @Nullable Instant asOf) {
        ReportSubject object = reportGate.about(caller, address, asOf);
        reportGate.checkMayAskAbout(caller, object, name);
        Moment moment = Moment.of(asOf);
        UUID id = name.equals(caller.name()) && !object.seesOthers()
                ? caller.id()
                : principals.lastCalled(name, moment).id();
        GroupGraph groups = grants.groupsAt(List.of(id), moment);
        Principal principal = groups.principal(id);
        boolean active =
                principal.type() == Principal.Type.GROUP ? principal.active() || asOf != null : groups.isActive(id);
        Map<UUID, List<Membership>> ways = groups.membershipPaths(id);
        List<Grant> held = grants.heldBy(ways.keySet(), object.chain(), moment);
        ExplainedDecision decision =
                ExplainedDecision.of(action.on(address.kind()), address.kind(), object.chain(), held);
        List<Step> steps = decision.steps().stream()
                .map(step -> new Step(
                        step.needs(),
                        object.address().upTo(step.depth()),
                        groups.via(step.via(), ways, object::addressOf)))
                .toList();
        List<Restriction.Named> restrictedBy = object.exists() && object.visible()
                ? Restriction.Named.all(
                        restrictions.at(moment).on(object.chain()).restricting(principal.name(), ways.keySet()),
                        object.address())
                : List.of();
        return new Explanation(
                decision.allowed() && active && action.isLeftBy(restrictedBy),
                active,
                !active && principals.byId(id).isEmpty(),
                steps,
                object.exists() ? keysValidUntil(principal, object, action) : null,
                restrictedBy);
    }

    /** Returns when the last key expires that gives the principal this access, or null if no such key still works. */
    private @Nullable Instant keysValidUntil(Principal principal, ReportSubject object, AccessType action) {
        UUID objectId = object.chain().get(object.chain().size() - 1);
        List<Instant> expiries = new ArrayList<>(expiriesOfAuditedKeys(principal, object, objectId, action));
        if (object.visible()) {
            expiries.addAll(expiriesOfFolderKeys(principal, objectId, action));
        }
        return expiries.stream().max(Comparator.naturalOrder()).orElse(null);
    }

    /**
     * Looks at the keys that were vended for the object. A group's keys are its members', and those of a catalog or schema
     * are for what it holds. A caller who may not see the object hears only of the keys that it got under this name.
     * Otherwise its key would tell it what the object was renamed to.
     */
    private Collection<Instant> expiriesOfAuditedKeys(
            Principal principal, ReportSubject object, UUID objectId, AccessType action) {
        Kind kind = object.address().kind();
        boolean isGroup = principal.type() == Principal.Type.GROUP;
        Map<UUID, Instant> byHolder = new HashMap<>(audit.keysValidUntil(
                isGroup ? null : principal.id(),
                objectId,
                kind == Kind.CATALOG || kind == Kind.SCHEMA,
                vendsThatGive(action),
                object.visible() ? null : object.address()));
        if (isGroup && !byHolder.isEmpty()) {
            byHolder.keySet().retainAll(grants.withMembers(Set.of(principal.id()), Moment.PRESENT));
        }
        return byHolder.values();
    }

    /** A write key reads too. So does the path key with which a table's creator wrote its first files. */
    private static List<String> vendsThatGive(AccessType action) {
        return Stream.of(Operation.VEND_READ, Operation.VEND_READ_WRITE, Operation.VEND_CREATE_TABLE)
                .filter(vend -> action != AccessType.WRITE || vend != Operation.VEND_READ)
                .map(Operation::name)
                .toList();
    }

    /** Looks at the principal's live keys that overlap the object's folders, whatever they were vended for. */
    private List<Instant> expiriesOfFolderKeys(Principal principal, UUID objectId, AccessType action) {
        return securables.byId(objectId).stream()
                .flatMap(object -> object.folders().stream())
                .flatMap(folder -> liveKeys.overlapping(List.of(folder)).stream())
                .filter(key -> key.holderId().equals(principal.id()) && (key.write() || action != AccessType.WRITE))
                .map(LiveKey::expiresAt)
                .toList();
    }

    /**
     * Returns the privileges that hold on the object, granted there or above it. Ownership is not among them.
     *
     * @param only the principal whose privileges, with those of its groups, are wanted. Null asks for all that the caller may see
     */
    public List<GrantPath> effective(Caller caller, Address address, @Nullable Name only) {
        ReportSubject object = reportGate.about(caller, address, null);
        List<Grant> held = only == null && object.seesOthers()
                ? grants.ofEveryone(object.chain(), Moment.PRESENT)
                : grants.heldBy(
                        grants.identitiesAt(askedAbout(caller, object, only), Moment.PRESENT),
                        object.chain(),
                        Moment.PRESENT);
        return held.stream()
                .filter(grant -> appliesTo(address.kind(), grant.privilege(), object.addressOf(grant.securableId())))
                .map(grant -> new GrantPath(
                        grant.privilege(),
                        object.addressOf(grant.securableId()),
                        Name.ofPrincipal(grant.principal()),
                        List.of(),
                        false,
                        grant.expiresAt()))
                .toList();
    }

    /** @param name a principal's name or client id, or null for the caller */
    private UUID askedAbout(Caller caller, ReportSubject object, @Nullable Name name) {
        if (name == null
                || name.equals(caller.name())
                || principals
                        .byNameOrClientId(name)
                        .filter(found -> found.id().equals(caller.id()))
                        .isPresent()) {
            return caller.id();
        }
        reportGate.checkMayAskAbout(caller, object, name);
        return principals.grantee(name).id();
    }

    /** A privilege on the metastore is shown for the metastore only, and not for the objects below it. */
    private static boolean appliesTo(Kind kind, Privilege privilege, Address grantedOn) {
        return privilege.grantableOn(kind) && (kind == Kind.METASTORE || grantedOn.kind() != Kind.METASTORE);
    }
}
