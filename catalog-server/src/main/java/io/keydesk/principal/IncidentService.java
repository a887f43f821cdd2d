package io.keydesk.principal;

import static java.util.Objects.requireNonNull;

import io.keydesk.acl.Grant;
import io.keydesk.acl.GrantStore;
import io.keydesk.authz.AccessType;
import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Change;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Governance;
import io.keydesk.authz.Operation;
import io.keydesk.change.AuditEvent;
import io.keydesk.change.CatalogEvent;
import io.keydesk.core.Address;
import io.keydesk.core.Failure;
import io.keydesk.core.Moment;
import io.keydesk.core.Name;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.core.Privilege;
import io.keydesk.core.TextLimits;
import io.keydesk.identity.Principal;
import io.keydesk.identity.PrincipalStore;
import io.keydesk.object.NameHistory;
import io.keydesk.object.TreeWalk;
import io.keydesk.report.ReachReport;
import io.keydesk.storage.KeyReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Shuts a principal out in one step, and moves what a leaver owns. */
@Service
public class IncidentService {
    /** A hand-over leaves the write lock to others after this many objects. */
    private static final int OBJECTS_PER_CHANGE = 200;

    private static final PageRequest LARGEST_PAGE = PageRequest.of(null, null);

    /** @param remedy null if the key has ended */
    public record KeyState(KeyReport.Key key, @Nullable String remedy) {}

    /**
     * What a principal could reach when it was shut out, and what it still can.
     *
     * @param notChecked a sentence for each thing that the lists may lack
     */
    public record Containment(
            Name principal,
            Instant at,
            List<ReachReport.ReachedObject> couldRead,
            List<KeyState> keys,
            List<String> notChecked) {}

    /** @param first the first of the objects that were moved */
    public record HandOver(Name from, Name to, int count, List<Address> first) {}

    private final Gate gate;
    private final Governance governance;
    private final PrincipalLifecycle lifecycle;
    private final PrincipalStore principals;
    private final GrantStore grants;
    private final NameHistory nameHistory;
    private final ReachReport reach;
    private final KeyReport keys;

    IncidentService(
            Gate gate,
            Governance governance,
            PrincipalLifecycle lifecycle,
            PrincipalStore principals,
            GrantStore grants,
            NameHistory nameHistory,
            ReachReport reach,
            KeyReport keys) {
        this.gate = gate;
        this.governance = governance;
        this.lifecycle = lifecycle;
        this.principals = principals;
        this.grants = grants;
        this.nameHistory = nameHistory;
        this.reach = reach;
        this.keys = keys;
    }

    /** Disables a user or service, which ends its tokens and sessions. It can be repeated, to see which keys are left. */
    public Containment contain(Caller caller, Name name, String reason) {
        if (reason.isBlank()) {
            throw Failure.invalid("reason must not be empty.");
        }
        TextLimits.checkLabel("reason", reason);
        Authorized metastore = gate.require(caller, Operation.CONTAIN_PRINCIPAL, Address.METASTORE);
        Principal principal = principals.grantee(name);
        if (principal.type() == Principal.Type.GROUP) {
            throw Failure.invalid(principal.name() + " is a group. Contain each of its members, or revoke its grants.");
        }
        List<String> notChecked = new ArrayList<>();
        List<ReachReport.ReachedObject> couldRead = couldRead(caller, principal, notChecked);
        Instant at = governance.change(caller, Operation.CONTAIN_PRINCIPAL, Address.METASTORE, change -> {
            lifecycle.setActive(
                    change,
                    principals
                            .byId(principal.id())
                            .orElseThrow(() -> principal.type().notFound(name)),
                    false);
            change.record(Map.of("principal", principal.name().toString(), "reason", reason));
            return change.now();
        });
        if (grants.heldBy(Set.of(principal.id()), metastore.id()).stream()
                .anyMatch(grant -> grant.privilege() == Privilege.IMPERSONATE)) {
            notChecked.add(
                    "It may act for users, so it could also read whatever any of them but the admins can. The keys that it got for them are"
                            + " listed under those users, and may still work. The audit trail names it as their actor.");
        }
        if (grants.heldBy(Set.of(principal.id()), metastore.id()).stream()
                .anyMatch(grant -> grant.privilege() == Privilege.BUILD_FILTERED_COPIES)) {
            notChecked.add("It is a filter worker, so it has had the keys of the mask HASH,"
                    + " and could have changed the rows of the copies that it"
                    + " built. Delete those copies, and delete and set again the policies that hash.");
        }
        Page<KeyReport.Key> live = keys.heldBy(caller, principal, LARGEST_PAGE);
        if (live.nextToken() != null) {
            notChecked.add("It has more keys than are listed. The report of keys has them all.");
        }
        return new Containment(
                principal.name(),
                at,
                couldRead,
                live.items().stream()
                        .map(key -> new KeyState(key, key.signing() ? null : keys.remedyFor(key, at)))
                        .toList(),
                notChecked);
    }

    private List<ReachReport.ReachedObject> couldRead(Caller caller, Principal principal, List<String> notChecked) {
        String advice = " An access review as of an earlier time says all that it could read.";
        if (!principal.active()) {
            notChecked.add("It was disabled already." + advice);
        }
        try {
            Page<ReachReport.ReachedObject> page = reach.list(caller, principal.name(), AccessType.READ, LARGEST_PAGE);
            if (page.nextToken() != null) {
                notChecked.add("It could read more than is listed." + advice);
            }
            return page.items().stream()
                    .filter(object -> !TreeWalk.isContainer(object.address().kind()))
                    .toList();
        } catch (Failure e) {
            // A busy server must still shut the principal out.
            notChecked.add("What it could read was not listed: " + e.getMessage() + advice);
            return List.of();
        }
    }

    /** Gives all that one principal owns to another, some objects at a time. If it is broken off, a second call moves the rest. */
    public HandOver handOver(Caller caller, Name from, Name to) {
        gate.require(caller, Operation.HAND_OVER, Address.METASTORE);
        Principal leaver = principals.grantee(from);
        Principal heir = principals.recipient(to);
        if (heir.id().equals(leaver.id())) {
            throw Failure.invalid("to must be someone other than " + leaver.name() + ".");
        }
        List<Address> first = new ArrayList<>();
        int count = 0;
        List<Address> moved;
        do {
            moved = governance.change(
                    caller,
                    Operation.HAND_OVER,
                    Address.METASTORE,
                    change -> moveSome(change, leaver, principals.recipient(to)));
            moved.stream().limit(OwnedObjects.MAX_NAMED - (long) first.size()).forEach(first::add);
            count += moved.size();
        } while (moved.size() == OBJECTS_PER_CHANGE);
        return new HandOver(leaver.name(), heir.name(), count, first);
    }

    private List<Address> moveSome(Change change, Principal leaver, Principal heir) {
        List<Grant> owned = grants.ownershipsOf(leaver.id(), OBJECTS_PER_CHANGE);
        Map<UUID, NameHistory.TreePosition> places =
                nameHistory.place(owned.stream().map(Grant::securableId).toList(), Moment.PRESENT);
        Map<String, String> details = Map.of(
                "principal", leaver.name().toString(), "owner", heir.name().toString());
        List<Address> moved = new ArrayList<>();
        for (Grant ownership : owned) {
            NameHistory.TreePosition object = requireNonNull(places.get(ownership.securableId()));
            UUID parentId = object.ids().get(object.ids().size() - 2);
            grants.end(change, ownership, "ownership went to " + heir.name());
            grants.add(change, object.id(), object.address(), heir.id(), Privilege.OWNER, null, null);
            change.emit(new CatalogEvent.ObjectChanged(object.id(), parentId, parentId, Optional.empty()));
            change.record(new AuditEvent.Subject(object.id(), object.address()), details);
            moved.add(object.address());
        }
        if (owned.isEmpty()) {
            change.record(details);
        }
        return moved;
    }
}
