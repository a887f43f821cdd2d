package io.keydesk.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.keydesk.acl.Grant;
import io.keydesk.authz.AccessType;
import io.keydesk.authz.Caller;
import io.keydesk.authz.EffectiveGrants;
import io.keydesk.authz.ExplainedDecision;
import io.keydesk.authz.Gate;
import io.keydesk.authz.GrantPath;
import io.keydesk.authz.GroupGraph;
import io.keydesk.authz.Operation;
import io.keydesk.authz.Resolved;
import io.keydesk.authz.Restriction;
import io.keydesk.authz.Restrictions;
import io.keydesk.core.Address;
import io.keydesk.core.Kind;
import io.keydesk.core.Moment;
import io.keydesk.core.Name;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.identity.Membership;
import io.keydesk.identity.Principal;
import io.keydesk.identity.PrincipalStore;
import io.keydesk.namespace.ListedObject;
import io.keydesk.namespace.ObjectWalker;
import io.keydesk.object.NameHistory;
import io.keydesk.object.PageTokens;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Lists the objects to which one principal has some access. It walks only what the principal can list, which covers them all. */
@Service
public class ReachReport {
    private static final int BATCH_SIZE = 1000;
    /** Page tokens hold a position in this order. */
    private static final List<Kind> KINDS = List.of(
            Kind.CATALOG,
            Kind.SCHEMA,
            Kind.TABLE,
            Kind.VOLUME,
            Kind.FUNCTION,
            Kind.REGISTERED_MODEL,
            Kind.EXTERNAL_LOCATION,
            Kind.CREDENTIAL);

    private static final List<Predicate<Name>> EVERY_NAME = Collections.nCopies(3, name -> true);

    /** An object to which the principal has the access, with the grants that give it. */
    public record ReachedObject(Address address, List<GrantPath> via, List<Restriction.Named> restrictedBy) {}

    private final Gate gate;
    private final ObjectWalker walker;
    private final NameHistory nameHistory;
    private final PrincipalStore principals;
    private final FilterNameCheck filterNames;
    private final PageTokens tokens;
    private final EffectiveGrants grants;
    private final Restrictions restrictions;

    ReachReport(
            Gate gate,
            ObjectWalker walker,
            NameHistory nameHistory,
            PrincipalStore principals,
            FilterNameCheck filterNames,
            PageTokens tokens,
            EffectiveGrants grants,
            Restrictions restrictions) {
        this.restrictions = restrictions;
        this.gate = gate;
        this.walker = walker;
        this.nameHistory = nameHistory;
        this.principals = principals;
        this.filterNames = filterNames;
        this.tokens = tokens;
        this.grants = grants;
    }

    /** A caller who asks about another principal, and is no auditor, gets only the objects that it can list and manages. */
    public Page<ReachedObject> list(Caller caller, Name name, AccessType action, PageRequest request) {
        String list = action + " by " + Name.fold(name.toString());
        byte[] token = tokens.position(request, list);
        Resolved metastore = gate.metastore(caller);
        boolean seesAll = name.equals(caller.name()) || metastore.permits(Operation.READ_GRANTS);
        // Only a caller who may know which principals exist is told that this one does not.
        Optional<Principal> principal = seesAll || filterNames.mayKnowWhoExists(caller)
                ? Optional.of(principals.grantee(name))
                : principals.byNameOrClientId(name);
        if (principal.isEmpty() || !principal.get().active()) {
            return new Page<>(List.of(), null);
        }
        AccessFilter filter = new AccessFilter(principal.get(), action, seesAll ? null : metastore.identities());
        Caller lister = seesAll ? filter.principalAsCaller(caller.requestId()) : caller;
        List<ReachedObject> found = walk(lister, filter, Position.decode(token), request.size());
        return tokens.page(found, request, list, last -> Position.encode(last.address()));
    }

    /** Walks kind after kind, until it has found more objects than fit on the page or there are no more. */
    private List<ReachedObject> walk(Caller lister, AccessFilter filter, Position start, int pageSize) {
        List<ReachedObject> found = new ArrayList<>();
        List<Name> after = start.after();
        for (Kind kind : KINDS.subList(KINDS.indexOf(start.kind()), KINDS.size())) {
            boolean more = true;
            while (more && found.size() <= pageSize) {
                List<ListedObject> batch =
                        walker.listAfter(lister, Address.METASTORE, kind, EVERY_NAME, after, BATCH_SIZE);
                found.addAll(filter.keep(batch, kind));
                more = batch.size() == BATCH_SIZE;
                after = more ? batch.get(BATCH_SIZE - 1).address().parts() : List.of();
            }
        }
        return found;
    }

    /**
     * The place where a page starts. A page token holds it as the kind, a space and the full name.
     *
     * @param after the parts of the full name to continue after, or empty to start with the first object of the kind
     */
    private record Position(Kind kind, List<Name> after) {
        static byte[] encode(Address last) {
            return (last.kind().name() + " " + last).getBytes(UTF_8);
        }

        static Position decode(byte[] token) {
            String[] kindAndName = new String(token, UTF_8).split(" ", 2);
            if (kindAndName.length < 2) {
                return new Position(KINDS.get(0), List.of());
            }
            return new Position(Kind.valueOf(kindAndName[0]), Address.split(kindAndName[1]));
        }
    }

    /** Keeps the objects to which the principal has the access, and whose grants the viewer may read. */
    private final class AccessFilter {
        private final Principal principal;
        private final AccessType action;
        private final @Nullable Set<UUID> viewerIds;
        private final GroupGraph groups;
        private final Restrictions.Snapshot policies = restrictions.at(Moment.PRESENT);
        private final Map<UUID, List<Membership>> membershipPaths;

        /** @param viewerIds the caller and its groups, or null if the caller may see all of the principal's access */
        AccessFilter(Principal principal, AccessType action, @Nullable Set<UUID> viewerIds) {
            this.principal = principal;
            this.action = action;
            this.viewerIds = viewerIds;
            this.groups = grants.groupsAt(List.of(principal.id()), Moment.PRESENT);
            this.membershipPaths = groups.membershipPaths(principal.id());
        }

        Caller principalAsCaller(String requestId) {
            return new Caller(principal.id(), principal.name(), groups.claimedBy(principal.id()), requestId);
        }

        List<ReachedObject> keep(List<ListedObject> batch, Kind kind) {
            Map<UUID, List<UUID>> chains = chainsById(batch);
            Set<UUID> ids = chains.values().stream().flatMap(List::stream).collect(Collectors.toSet());
            GrantsByObject ofPrincipal = heldBy(membershipPaths.keySet(), ids);
            GrantsByObject ofViewer = viewerIds == null ? null : heldBy(viewerIds, ids);
            List<ReachedObject> kept = new ArrayList<>();
            for (ListedObject object : batch) {
                List<UUID> chain = requireNonNull(chains.get(object.id()));
                ExplainedDecision decision = ofPrincipal.decide(action.on(kind), kind, chain);
                if (!decision.allowed()) {
                    continue;
                }
                List<Restriction.Named> restrictedBy = Restriction.Named.all(
                        policies.on(chain).restricting(principal.name(), membershipPaths.keySet()), object.address());
                if (!action.isLeftBy(restrictedBy)) {
                    continue;
                }
                if (ofViewer == null
                        || ofViewer.decide(Operation.READ_GRANTS, kind, chain).allowed()) {
                    Function<UUID, Address> addressOf = id -> object.address().upTo(chain.indexOf(id));
                    kept.add(new ReachedObject(
                            object.address(), groups.via(decision.via(), membershipPaths, addressOf), restrictedBy));
                }
            }
            return kept;
        }
    }

    /** Returns for each object the ids of the metastore and of each level down to that object. */
    private Map<UUID, List<UUID>> chainsById(List<ListedObject> batch) {
        Set<UUID> parentIds = batch.stream().map(ListedObject::parentId).collect(Collectors.toSet());
        Map<UUID, NameHistory.TreePosition> parents = nameHistory.place(parentIds, Moment.PRESENT);
        Map<UUID, List<UUID>> chains = new HashMap<>();
        for (ListedObject object : batch) {
            List<UUID> chain = new ArrayList<>(
                    requireNonNull(parents.get(object.parentId())).ids());
            chain.add(object.id());
            chains.put(object.id(), chain);
        }
        return chains;
    }

    private GrantsByObject heldBy(Set<UUID> principalIds, Set<UUID> objectIds) {
        List<Grant> held = grants.heldBy(principalIds, objectIds, Moment.PRESENT);
        return new GrantsByObject(held.stream().collect(Collectors.groupingBy(Grant::securableId)));
    }

    /** The grants of one principal and its groups on a batch of objects and their containers. */
    private record GrantsByObject(Map<UUID, List<Grant>> byId) {
        ExplainedDecision decide(Operation operation, Kind kind, List<UUID> chain) {
            List<Grant> held = chain.stream()
                    .flatMap(id -> byId.getOrDefault(id, List.of()).stream())
                    .toList();
            return ExplainedDecision.of(operation, kind, chain, held);
        }
    }
}
