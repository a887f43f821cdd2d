package io.keydesk.grant;

import static java.util.Objects.requireNonNullElse;

import io.keydesk.acl.Grant;
import io.keydesk.authz.AccessType;
import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Change;
import io.keydesk.authz.EffectiveGrants;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Governance;
import io.keydesk.authz.Operation;
import io.keydesk.authz.Resolved;
import io.keydesk.authz.Restrictions;
import io.keydesk.change.AuditEvent;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.Moment;
import io.keydesk.core.Name;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.core.Privilege;
import io.keydesk.core.TextLimits;
import io.keydesk.grant.AccessRequest.State;
import io.keydesk.identity.Principal;
import io.keydesk.object.PageTokens;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Lets whoever can see an object ask for access to it, and whoever could make that grant answer. */
@Service
public class AccessRequestService {
    private static final String LIST = "access requests";
    private static final Duration MAX_DURATION = Duration.ofDays(366);
    private static final int MAX_PENDING_PER_REQUESTER = 100;
    private static final int MAX_APPROVERS_NAMED = 50;

    /** A page ends after it has looked at this many requests, however few of them the caller may see. */
    private static final int MAX_SCANNED = 10_000;

    private static final int MAX_PAGE_SIZE = 500;
    private static final int BATCH_SIZE = 200;

    /**
     * A request as one caller sees it.
     *
     * @param object has its present name if the caller may know that
     * @param approvers the first of those who can answer it, while it is pending
     */
    public record View(AccessRequest request, Address object, List<Name> approvers, boolean mayDecide) {}

    private final Gate gate;
    private final Governance governance;
    private final AccessRequestStore store;
    private final ApprovalWriter approvals;
    private final EffectiveGrants grants;
    private final PageTokens tokens;

    AccessRequestService(
            Gate gate,
            Governance governance,
            AccessRequestStore store,
            ApprovalWriter approvals,
            EffectiveGrants grants,
            PageTokens tokens) {
        this.gate = gate;
        this.governance = governance;
        this.store = store;
        this.approvals = approvals;
        this.grants = grants;
        this.tokens = tokens;
    }

    public View create(Caller caller, Address address, Set<Privilege> privileges, String reason, Duration duration) {
        checkRequest(address, privileges, reason, duration);
        return get(caller, governance.change(caller, Operation.REQUEST_ACCESS, address, change -> {
            List<AccessRequest> pending = store.pendingOf(caller.id());
            pending.stream()
                    .filter(other ->
                            other.securableId().equals(change.authorized().id())
                                    && other.privileges().equals(privileges))
                    .findFirst()
                    .ifPresent(same -> {
                        throw new Failure(
                                ErrorCode.ALREADY_EXISTS,
                                "Your request " + same.id() + " for the same is pending. Withdraw it to make another.");
                    });
            if (pending.size() >= MAX_PENDING_PER_REQUESTER) {
                throw new Failure(
                        ErrorCode.FAILED_PRECONDITION,
                        "You have the limit of 100 pending requests. Withdraw one first.");
            }
            UUID id = store.add(change, privileges, reason, duration);
            change.record(Map.of(
                    "access_request",
                    id.toString(),
                    "privileges",
                    GrantChange.privilegeNames(privileges),
                    "reason",
                    reason,
                    "duration_seconds",
                    duration.toSeconds()));
            return id;
        }));
    }

    private static void checkRequest(Address address, Set<Privilege> privileges, String reason, Duration duration) {
        if (!address.kind().levels().contains(Kind.CATALOG)) {
            throw Failure.invalid(
                    "Requests are for a catalog and what lies in one, and not for " + address.phrase() + ".");
        }
        if (privileges.isEmpty()) {
            throw Failure.invalid("Name at least one privilege.");
        }
        if (reason.isBlank()) {
            throw Failure.invalid("A request needs a reason.");
        }
        TextLimits.checkLabel("reason", reason);
        if (duration.toSeconds() < 1 || duration.compareTo(MAX_DURATION) > 0) {
            throw Failure.invalid("The duration must be from 1 second to the limit of 366 days.");
        }
    }

    public View get(Caller caller, UUID id) {
        AccessRequest request = find(id);
        return view(caller, request, new HashMap<>())
                .orElseThrow(() -> gate.refuse(
                        caller,
                        Operation.READ_GRANTS,
                        null,
                        "Only its requester, and those who may read the grants of its object, can see the access request "
                                + id + "."));
    }

    private AccessRequest find(UUID id) {
        return store.byId(id).orElseThrow(() -> new Failure(ErrorCode.NOT_FOUND, "Access request not found: " + id));
    }

    /**
     * Lists the caller's own requests, and those for objects whose grants it may read, the newest first.
     *
     * @param state null for any
     */
    public Page<View> list(Caller caller, @Nullable State state, PageRequest request) {
        long before = tokens.number(request, LIST);
        PageRequest bounded = new PageRequest(Math.min(request.size(), MAX_PAGE_SIZE), request.token());
        Map<UUID, List<Principal>> approvers = new HashMap<>();
        List<View> found = new ArrayList<>();
        long next = before == 0 ? Long.MAX_VALUE : before;
        for (int scanned = 0; scanned < MAX_SCANNED; scanned += BATCH_SIZE) {
            List<AccessRequest> batch = store.before(next, state, BATCH_SIZE);
            batch.stream()
                    .flatMap(one -> view(caller, one, approvers).stream())
                    .limit(bounded.size() + 1L - found.size())
                    .forEach(found::add);
            if (batch.size() < BATCH_SIZE || found.size() > bounded.size()) {
                return tokens.pageByNumber(
                        found, bounded, LIST, last -> last.request().number());
            }
            next = batch.get(BATCH_SIZE - 1).number();
        }
        return new Page<>(found, tokens.afterNumber(next, LIST));
    }

    /** @param approversByObject keeps what was worked out for earlier requests of the same page */
    private Optional<View> view(Caller caller, AccessRequest request, Map<UUID, List<Principal>> approversByObject) {
        Optional<Resolved> object = gate.lookUp(caller, request.securableId());
        boolean isOwn = request.requesterId().equals(caller.id())
                && gate.metastore(caller).permits(Operation.WITHDRAW_ACCESS_REQUEST);
        if (!isOwn && !object.orElseGet(() -> gate.metastore(caller)).permits(Operation.READ_GRANTS)) {
            return Optional.empty();
        }
        Optional<Resolved> visible =
                object.filter(found -> found.permits(Operation.GET) || found.permits(Operation.READ_GRANTS));
        boolean isPending = request.state() == State.PENDING;
        List<Name> approvers = visible.filter(found -> isPending).stream()
                .flatMap(found -> approversByObject.computeIfAbsent(found.id(), id -> approversOf(found)).stream())
                .filter(approver -> !approver.id().equals(request.requesterId()))
                .map(Principal::name)
                .limit(MAX_APPROVERS_NAMED)
                .toList();
        return Optional.of(new View(
                request,
                visible.map(Resolved::address).orElse(request.object()),
                approvers,
                isPending
                        && !isOwn
                        && object.filter(found -> found.permits(Operation.APPROVE_ACCESS_REQUEST))
                                .isPresent()));
    }

    private List<Principal> approversOf(Resolved object) {
        Map<UUID, List<Grant>> onChain = grants.ofEveryone(object.chainIds(), Moment.PRESENT).stream()
                .collect(Collectors.groupingBy(Grant::securableId));
        Set<UUID> managers = onChain.values().stream()
                .flatMap(List::stream)
                .filter(grant -> grant.privilege() == Privilege.OWNER || grant.privilege() == Privilege.MANAGE)
                .map(Grant::principalId)
                .collect(Collectors.toSet());
        return grants
                .populationOf(managers, Moment.PRESENT)
                .accessTo(object.position(), id -> onChain.getOrDefault(id, List.of()), Restrictions.OfTable.NONE)
                .entrySet()
                .stream()
                .filter(entry -> entry.getValue().actions().contains(AccessType.MANAGE))
                .map(entry -> entry.getKey().principal())
                .toList();
    }

    /** @param reason null if the approver gives none */
    public View approve(Caller caller, UUID id, @Nullable String reason) {
        return decide(caller, id, Operation.APPROVE_ACCESS_REQUEST, State.APPROVED, reason);
    }

    public View deny(Caller caller, UUID id, @Nullable String reason) {
        return decide(caller, id, Operation.DENY_ACCESS_REQUEST, State.DENIED, reason);
    }

    private View decide(Caller caller, UUID id, Operation operation, State outcome, @Nullable String reason) {
        TextLimits.checkLabel("reason", reason);
        return get(caller, governance.change(() -> authorizeDecision(caller, find(id), operation), change -> {
            AccessRequest request = end(change, change.authorized().subject(), id, outcome, reason);
            if (outcome == State.APPROVED) {
                approvals.grant(change, request);
            }
            return id;
        }));
    }

    private Authorized authorizeDecision(Caller caller, AccessRequest request, Operation operation) {
        Authorized object = gate.requireById(
                        caller,
                        operation,
                        request.securableId(),
                        Set.of(request.object().kind()),
                        "the " + request.object().kind().noun() + " of this request")
                .orElseThrow(() ->
                        new Failure(ErrorCode.FAILED_PRECONDITION, "The object of this request has been dropped."));
        if (request.requesterId().equals(caller.id())) {
            throw gate.refuse(
                    caller,
                    operation,
                    object.subject(),
                    "Nobody answers their own request. Ask another approver, or withdraw it.");
        }
        return object;
    }

    public View withdraw(Caller caller, UUID id, @Nullable String reason) {
        TextLimits.checkLabel("reason", reason);
        AccessRequest request = find(id);
        if (!request.requesterId().equals(caller.id())) {
            throw gate.refuse(
                    caller, Operation.WITHDRAW_ACCESS_REQUEST, null, "Only its requester can withdraw a request.");
        }
        governance.change(
                caller,
                Operation.WITHDRAW_ACCESS_REQUEST,
                Address.METASTORE,
                change -> end(
                        change,
                        new AuditEvent.Subject(request.securableId(), request.object()),
                        id,
                        State.WITHDRAWN,
                        reason));
        return get(caller, id);
    }

    private AccessRequest end(
            Change change, AuditEvent.Subject object, UUID id, State outcome, @Nullable String reason) {
        AccessRequest request = find(id);
        if (request.state() != State.PENDING) {
            throw new Failure(
                    ErrorCode.ABORTED, "The request is " + request.state() + " already. Nothing was changed.");
        }
        store.decide(change, id, outcome, reason);
        change.record(
                object,
                Map.of(
                        "access_request",
                        id.toString(),
                        "principal",
                        request.requester(),
                        "reason",
                        requireNonNullElse(reason, "")));
        return request;
    }
}
