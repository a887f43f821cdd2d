package io.keydesk.grant;

import static java.util.Objects.requireNonNull;

import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Change;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Governance;
import io.keydesk.authz.Operation;
import io.keydesk.change.ChangeSize;
import io.keydesk.core.Address;
import io.keydesk.core.Failure;
import io.keydesk.core.Name;
import io.keydesk.identity.Principal;
import io.keydesk.identity.PrincipalStore;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/**
 * Changes the grants on many objects in one transaction. A revoke here takes exactly what it names, whereas in {@link
 * PermissionService#update} a revoke of ALL PRIVILEGES also takes each privilege that it stands for.
 */
@Service
public class GrantBatchService {
    /**
     * One change of a batch, with its object.
     *
     * @param refusal why the real call would refuse this change. It is null unless a dry run found such a reason
     */
    public record Item(
            Address address, GrantChange change, @Nullable String refusal) {
        public Item(Address address, GrantChange change) {
            this(address, change, null);
        }
    }

    private final Gate gate;
    private final Governance governance;
    private final PermissionService permissions;
    private final PrincipalStore principals;
    private final Clock clock;

    GrantBatchService(
            Gate gate, Governance governance, PermissionService permissions, PrincipalStore principals, Clock clock) {
        this.gate = gate;
        this.governance = governance;
        this.permissions = permissions;
        this.principals = principals;
        this.clock = clock;
    }

    /** Maps each item of a batch, and names the index of the first one that fails. */
    public static <T, R> List<R> mapItems(List<T> items, Function<T, R> step) {
        PermissionService.checkCount(items);
        List<R> results = new ArrayList<>();
        for (T item : items) {
            try {
                results.add(step.apply(item));
            } catch (Failure e) {
                throw new Failure(e.code(), "changes[" + results.size() + "]: " + e.getMessage(), e.getCause());
            }
        }
        return results;
    }

    /** Parses one item of a batch, with the checks of {@link PermissionService#parseChange}. */
    public Item parseItem(
            Address address,
            String principal,
            @Nullable List<String> add,
            @Nullable List<String> remove,
            @Nullable String reason,
            @Nullable String expiresAt) {
        return new Item(address, permissions.parseChange(address.kind(), principal, add, remove, reason, expiresAt));
    }

    /**
     * Tries a batch and changes nothing. Whoever may read an object's grants may try a change of them. Each change that the
     * real call would refuse gets a refusal, or else this call fails as that one would.
     */
    public List<Item> dryRun(Caller caller, List<Item> items) {
        checkNotEmpty(items);
        return mapItems(items, item -> tryItem(caller, item));
    }

    private Item tryItem(Caller caller, Item item) {
        Authorized object = gate.require(caller, Operation.READ_GRANTS, item.address());
        Name name = item.change().principal();
        if (principals.byName(name).isEmpty() && principals.wasDeleted(name)) {
            return new Item(object.address(), item.change(), name + " has been deleted.");
        }
        Principal principal = principals.grantee(name);
        return new Item(
                object.address(),
                item.change().withPrincipal(principal.name()),
                refusal(object, principal, item.change()));
    }

    /** Returns null if the real call would make the change. */
    private static @Nullable String refusal(Authorized object, Principal principal, GrantChange change) {
        if (!principal.active() && !change.add().isEmpty()) {
            return principal.name() + " is deactivated.";
        }
        if (!object.permits(Operation.CHANGE_GRANTS)) {
            return object.caller().name() + " may not change the grants on "
                    + object.address().phrase() + ".";
        }
        return null;
    }

    /** Makes all of the changes or none. Each is authorized before the first is made, so none can affect the right to another. */
    public List<Item> apply(Caller caller, List<Item> items) {
        checkNotEmpty(items);
        Map<Address, Authorized> objects = new HashMap<>();
        return governance.change(
                ChangeSize.of(items.size()),
                () -> authorizeAll(caller, items, objects),
                change -> mapItems(
                        items, item -> applyItem(change, requireNonNull(objects.get(item.address())), item.change())));
    }

    /** Fills {@code objects} anew with the authorization of each object. It returns the first, which stands for the batch. */
    private Authorized authorizeAll(Caller caller, List<Item> items, Map<Address, Authorized> objects) {
        objects.clear();
        Function<Address, Authorized> authorize = address -> gate.require(caller, Operation.CHANGE_GRANTS, address);
        return mapItems(items, item -> objects.computeIfAbsent(item.address(), authorize))
                .get(0);
    }

    private Item applyItem(Change change, Authorized object, GrantChange wanted) {
        // The expiry may have passed while the batch waited for the write lock.
        wanted.checkNotExpired(clock.instant());
        Principal principal = permissions
                .apply(change, object, wanted, wanted.remove()::contains)
                .principal();
        return new Item(object.address(), wanted.withPrincipal(principal.name()));
    }

    private static void checkNotEmpty(List<Item> items) {
        if (items.isEmpty()) {
            throw Failure.invalid("changes must not be empty.");
        }
    }
}
