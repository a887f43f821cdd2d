package io.keydesk.principal;

import static java.util.Objects.requireNonNullElse;

import io.keydesk.access.Caller;
import io.keydesk.access.Change;
import io.keydesk.access.Gate;
import io.keydesk.access.Governance;
import io.keydesk.access.Operation;
import io.keydesk.domain.Address;
import io.keydesk.domain.ErrorCode;
import io.keydesk.domain.Failure;
import io.keydesk.domain.Name;
import io.keydesk.domain.Principal;
import io.keydesk.domain.Privilege;
import io.keydesk.store.AccessTokens;
import io.keydesk.store.Grants;
import io.keydesk.store.Principals;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Registers, lists, changes and removes users. */
@Service
public class Users {
    private static final int SCAN_BATCH = 1000;

    public record Listing(long total, List<Principal> users) {}

    /** What a directory can set. */
    public record Account(boolean active, Principal.Profile profile) {}

    /** @param userName what every match is called, where the filter says so: that saves a scan */
    public record Filter(
            Predicate<Principal> matches, @Nullable String userName) {}

    private final Gate gate;
    private final Governance governance;
    private final Principals principals;
    private final Grants grants;
    private final AccessTokens tokens;

    Users(Gate gate, Governance governance, Principals principals, Grants grants, AccessTokens tokens) {
        this.gate = gate;
        this.governance = governance;
        this.principals = principals;
        this.grants = grants;
        this.tokens = tokens;
    }

    public Principal create(Caller caller, Account account) {
        Name name = account.profile()
                .principalName()
                .orElseThrow(() -> Failure.invalid("A user needs a primary address in emails, or a userName."));
        return governance.change(caller, Operation.CREATE_USER, Address.METASTORE, change -> {
            checkFree(name, account.profile(), null);
            change.record(Map.of("principal", name.toString(), "active", account.active()));
            return principals.insert(
                    name, account.active(), account.profile(), change.stamp().at());
        });
    }

    public Principal me(Caller caller) {
        return byId(caller.id());
    }

    public Principal get(Caller caller, UUID id) {
        gate.require(caller, Operation.READ_USERS, Address.METASTORE);
        return byId(id);
    }

    public Listing list(Caller caller, @Nullable Filter filter, int skip, int count) {
        gate.require(caller, Operation.READ_USERS, Address.METASTORE);
        if (filter == null) {
            return new Listing(principals.count(), principals.page(skip, count));
        }
        Iterator<List<Principal>> batches = filter.userName() != null
                ? List.of(principals.byUserName(filter.userName())).iterator()
                : IntStream.iterate(0, from -> from + SCAN_BATCH)
                        .mapToObj(from -> principals.page(from, SCAN_BATCH))
                        .takeWhile(batch -> !batch.isEmpty())
                        .iterator();
        long total = 0;
        List<Principal> page = new ArrayList<>();
        while (batches.hasNext()) {
            for (Principal user : batches.next()) {
                if (filter.matches().test(user) && total++ >= skip && page.size() < count) {
                    page.add(user);
                }
            }
        }
        return new Listing(total, page);
    }

    /** A new address renames the principal, and its grants follow. A deactivated user keeps its grants, and cannot use them. */
    public Principal update(Caller caller, UUID id, UnaryOperator<Account> edit) {
        return governance.change(caller, Operation.UPDATE_USER, Address.METASTORE, change -> {
            Principal old = byId(id);
            // A user that no directory made is named by its address, whatever userName it is given later.
            Principal.Profile known = old.profile().principalName().isPresent()
                    ? old.profile()
                    : old.profile().with(Principal.Trait.EMAIL, old.name().toString());
            Account next = edit.apply(new Account(old.active(), known));
            Name name = next.profile().principalName().orElse(old.name());
            checkFree(name, next.profile(), id);
            if (!name.equals(old.name())) {
                refuseIfAdmin(change, old);
            }
            if (!next.active() && id.equals(caller.id())) {
                throw new Failure(ErrorCode.FAILED_PRECONDITION, "An admin cannot deactivate itself.");
            }
            if (!next.active()) {
                tokens.endAllOf(id);
            }
            change.record(
                    Map.of("principal", old.name().toString(), "new_name", name.toString(), "active", next.active()));
            principals.setActive(id, next.active(), change.stamp().at());
            return principals.describe(id, name, next.profile(), change.stamp().at());
        });
    }

    /** Deactivates the user and ends its grants and ownerships. The name stays taken, so history stays unambiguous. */
    public void delete(Caller caller, UUID id) {
        governance.change(caller, Operation.DELETE_USER, Address.METASTORE, change -> {
            Principal user = byId(id);
            refuseIfAdmin(change, user);
            change.record(
                    Map.of("principal", user.name().toString(), "grants_ended", grants.endAllOf(id, change.stamp())));
            unbind(change, user);
            return principals.setActive(id, false, change.stamp().at());
        });
    }

    /** Forgets the account that the user signed in with, so that the next sign-in binds a new one. */
    public void resetIdentity(Caller caller, Name name) {
        governance.change(caller, Operation.RESET_IDENTITY, Address.METASTORE, change -> {
            Principal user = principals.named(name);
            change.record(Map.of("principal", user.name().toString()));
            return unbind(change, user);
        });
    }

    private Principal unbind(Change change, Principal user) {
        tokens.endAllOf(user.id());
        return principals.bind(user.id(), null, change.stamp().at());
    }

    private void checkFree(Name name, Principal.Profile profile, @Nullable UUID self) {
        String userName = requireNonNullElse(profile.get(Principal.Trait.USER_NAME), name.toString());
        Stream.concat(principals.byName(name).stream(), principals.byUserName(userName).stream())
                .filter(other -> !other.id().equals(self))
                .findFirst()
                .ifPresent(other -> {
                    throw new Failure(ErrorCode.ALREADY_EXISTS, "User already exists: " + other.name());
                });
    }

    private void refuseIfAdmin(Change change, Principal user) {
        if (grants.heldBy(user.id(), change.authorized().target().id()).stream()
                .anyMatch(held -> held.privilege() == Privilege.OWNER)) {
            throw new Failure(
                    ErrorCode.FAILED_PRECONDITION,
                    user.name() + " is an admin. Take them out of keydesk.auth.admins first.");
        }
    }

    private Principal byId(UUID id) {
        return principals.byId(id).orElseThrow(() -> new Failure(ErrorCode.NOT_FOUND, "User not found: " + id));
    }
}
