package io.keydesk.grant;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.keydesk.acl.Grant;
import io.keydesk.acl.GrantStore;
import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Change;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Governance;
import io.keydesk.authz.Operation;
import io.keydesk.authz.Resolved;
import io.keydesk.change.ChangeSize;
import io.keydesk.core.Address;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.Moment;
import io.keydesk.core.Name;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.core.Privilege;
import io.keydesk.identity.Principal;
import io.keydesk.identity.PrincipalStore;
import io.keydesk.object.PageTokens;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Reads and changes the privileges that are granted directly on one object. Ownership is not among them. */
@Service
public class PermissionService {
    private static final int MAX_CHANGES = 1000;

    /** A principal with the privileges that it holds directly on an object, apart from ownership. */
    record Holder(Principal principal, Set<Privilege> privileges) {}

    private final Gate gate;
    private final Governance governance;
    private final GrantStore grants;
    private final PrincipalStore principals;
    private final PageTokens pages;
    private final Clock clock;

    PermissionService(
            Gate gate,
            Governance governance,
            GrantStore grants,
            PrincipalStore principals,
            PageTokens pages,
            Clock clock) {
        this.gate = gate;
        this.governance = governance;
        this.grants = grants;
        this.principals = principals;
        this.pages = pages;
        this.clock = clock;
    }

    /**
     * Returns the privileges of each principal, by its name. A caller who may not read the object's grants gets only its own
     * and those of its groups.
     *
     * @param only the one principal that is asked about, or null for all of them
     */
    public Map<String, Set<Privilege>> get(Caller caller, Address address, @Nullable Name only) {
        return byPrincipal(gate.lookUp(caller, address).stream().flatMap(found -> visibleGrants(found, only).stream()));
    }

    private List<Grant> visibleGrants(Resolved object, @Nullable Name only) {
        UUID id = object.id();
        boolean seesAll = object.permits(Operation.READ_GRANTS);
        if (only == null) {
            return seesAll ? grants.on(List.of(id), Moment.PRESENT) : grants.heldBy(object.identities(), id);
        }
        return principals
                .byNameOrClientId(only)
                .filter(holder -> seesAll || object.identities().contains(holder.id()))
                .map(holder -> grants.heldBy(Set.of(holder.id()), id))
                .orElse(List.of());
    }

    /** Returns the function, or the model of that name if there is no such function and the caller may know of the model. */
    public Address functionOrModel(Caller caller, Address function) {
        Address model = new Address(Kind.REGISTERED_MODEL, function.parts());
        boolean meansModel = gate.lookUpIfThere(caller, function).isEmpty()
                && gate.lookUpIfThere(caller, model)
                        .filter(found -> found.permits(Operation.GET) || found.permits(Operation.READ_GRANTS))
                        .isPresent();
        return meansModel ? model : function;
    }

    /** Returns a principal's own grants on an object, for a caller who is about to change them. */
    public List<Grant> heldBy(Caller caller, Address address, Name principal) {
        UUID id = gate.require(caller, Operation.CHANGE_GRANTS, address).id();
        return grants.heldBy(Set.of(principals.grantee(principal).id()), id);
    }

    /**
     * Parses one change of a request, and refuses an expiry that has passed. Every route reads its changes through this
     * method, so nothing is looked up, and nobody is asked to confirm, for a grant that could never begin.
     */
    public GrantChange parseChange(
            Kind kind,
            String principal,
            @Nullable List<String> add,
            @Nullable List<String> remove,
            @Nullable String reason,
            @Nullable String expiresAt) {
        GrantChange change = GrantChange.parse(kind, principal, add, remove, reason, expiresAt);
        change.checkNotExpired(clock.instant());
        return change;
    }

    /** Applies all of the changes, in order, or none. Returns what the principals that they name hold afterwards. */
    public Map<String, Set<Privilege>> update(Caller caller, Address address, List<GrantChange> changes) {
        checkCount(changes);
        Supplier<Authorized> authorize = () -> gate.require(caller, Operation.CHANGE_GRANTS, address);
        return governance.change(ChangeSize.of(changes.size()), authorize, change -> applyAll(change, changes));
    }

    private Map<String, Set<Privilege>> applyAll(Change change, List<GrantChange> changes) {
        if (changes.isEmpty()) {
            // A change without an audit row would be rolled back.
            change.record(Map.of());
        }
        Map<String, Set<Privilege>> held = new TreeMap<>();
        for (GrantChange wanted : changes) {
            Holder holder = apply(change, change.authorized(), wanted, wanted::removes);
            held.put(holder.principal().name().toString(), holder.privileges());
        }
        held.values().removeIf(Set::isEmpty);
        return held;
    }

    static void checkCount(List<?> changes) {
        if (changes.size() > MAX_CHANGES) {
            throw Failure.invalid("There are more changes than the limit of 1,000 in one request.");
        }
    }

    /**
     * Applies and audits one change, and returns what its principal holds afterwards. Granting what is already held changes nothing,
     * unless it has another expiry or a new reason.
     *
     * @param removes tells which of the held privileges are revoked
     */
    Holder apply(Change change, Authorized object, GrantChange wanted, Predicate<Privilege> removes) {
        UUID target = object.target().id();
        Principal principal = wanted.add().isEmpty()
                ? principals.grantee(wanted.principal())
                : principals.recipient(wanted.principal());
        for (Privilege privilege : wanted.add()) {
            if (privilege.isOnlyForServices() && principal.type() != Principal.Type.SERVICE) {
                throw Failure.invalid(privilege + " can be granted only to a service, and " + principal.name()
                        + " is a " + principal.type().noun() + ".");
            }
        }
        Set<Privilege> granted = new TreeSet<>(wanted.add());
        Set<Privilege> revoked = new TreeSet<>();
        List<Grant> before = grants.heldBy(Set.of(principal.id()), target);
        for (Grant held : before) {
            if (held.privilege() != Privilege.OWNER && removes.test(held.privilege())) {
                grants.end(change, held, wanted.reason());
                revoked.add(held.privilege());
            } else if (granted.contains(held.privilege())) {
                difference(held, wanted)
                        .ifPresentOrElse(
                                what -> grants.end(change, held, "granted again with " + what),
                                () -> granted.remove(held.privilege()));
            }
        }
        granted.forEach(privilege -> grants.add(
                change, target, object.address(), principal.id(), privilege, wanted.reason(), wanted.expiresAt()));

        change.record(object.subject(), auditDetails(principal, wanted, granted, revoked));
        Set<Privilege> after = new TreeSet<>(granted);
        before.stream()
                .map(Grant::privilege)
                .filter(privilege -> privilege != Privilege.OWNER && !revoked.contains(privilege))
                .forEach(after::add);
        return new Holder(principal, after);
    }

    /** Says in what a repeated grant differs from the one that is held, or returns empty if it would change nothing. */
    private Optional<String> difference(Grant held, GrantChange wanted) {
        if (!Objects.equals(held.expiresAt(), wanted.expiresAt())) {
            return Optional.of("another expiry");
        }
        boolean newReason = wanted.reason() != null && !grants.reasonFor(held).equals(Optional.of(wanted.reason()));
        return newReason ? Optional.of("another reason") : Optional.empty();
    }

    private static Map<String, Object> auditDetails(
            Principal principal, GrantChange wanted, Set<Privilege> granted, Set<Privilege> revoked) {
        Map<String, Object> details = new HashMap<>();
        details.put("principal", principal.name().toString());
        details.put("granted", GrantChange.privilegeNames(granted));
        details.put("revoked", GrantChange.privilegeNames(revoked));
        if (wanted.reason() != null) {
            details.put("reason", wanted.reason());
        }
        if (wanted.expiresAt() != null) {
            details.put("expires_at", wanted.expiresAt().toString());
        }
        return details;
    }

    private static Map<String, Set<Privilege>> byPrincipal(Stream<Grant> held) {
        return held.filter(grant -> grant.privilege() != Privilege.OWNER)
                .collect(Collectors.groupingBy(
                        Grant::principal,
                        TreeMap::new,
                        Collectors.mapping(Grant::privilege, Collectors.toCollection(TreeSet::new))));
    }

    /** Returns a page of what each principal holds, in the order of their names. A page never splits a principal's privileges. */
    public <V> Page<Map.Entry<String, V>> page(Address address, Map<String, V> byPrincipal, PageRequest request) {
        String list = "permissions on " + Name.fold(address.phrase());
        String after = new String(pages.position(request, list), UTF_8);
        List<Map.Entry<String, V>> rest = byPrincipal.entrySet().stream()
                .filter(held -> held.getKey().compareTo(after) > 0)
                .sorted(Map.Entry.comparingByKey())
                .limit(request.size() + 1L)
                .toList();
        return pages.page(rest, request, list, held -> held.getKey().getBytes(UTF_8));
    }
}
