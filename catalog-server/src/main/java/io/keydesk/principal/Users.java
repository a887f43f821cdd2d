package io.keydesk.principal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.keydesk.access.Caller;
import io.keydesk.access.Gate;
import io.keydesk.access.Governance;
import io.keydesk.access.Operation;
import io.keydesk.domain.Address;
import io.keydesk.domain.Failure;
import io.keydesk.domain.Moment;
import io.keydesk.domain.Name;
import io.keydesk.domain.Principal;
import io.keydesk.store.AccessTokens;
import io.keydesk.store.Principals;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Registers, lists, changes and removes users. */
@Service
public class Users {

    /** What a directory can set. */
    public record Account(boolean active, Principal.Profile profile) {}

    private final Gate gate;
    private final Governance governance;
    private final Principals principals;
    private final Roster roster;
    private final AccessTokens tokens;

    Users(Gate gate, Governance governance, Principals principals, Roster roster, AccessTokens tokens) {
        this.gate = gate;
        this.governance = governance;
        this.principals = principals;
        this.roster = roster;
        this.tokens = tokens;
    }

    public Principal create(Caller caller, Account account) {
        Name name = account.profile()
                .principalName()
                .orElseThrow(() -> Failure.invalid("A user needs a primary address in emails, or a userName."));
        return governance.change(caller, Operation.CREATE_USER, Address.METASTORE, change -> {
            checkFree(name, account.profile(), null);
            change.record(Map.of("principal", name.toString(), "active", account.active()));
            return principals.insert(Principal.Type.USER, name, account.active(), account.profile(), change.stamp());
        });
    }

    /** @param groups all that count for this request */
    public record Self(Principal principal, List<Principal> groups) {}

    public Self me(Caller caller) {
        Map<UUID, Principal> all = principals.at(
                gate.require(caller, Operation.LOOK_UP, Address.METASTORE).identities(), Moment.of(null));
        return new Self(
                requireNonNull(all.get(caller.id())),
                all.values().stream()
                        .filter(one -> one.type() == Principal.Type.GROUP && one.active())
                        .sorted(Comparator.comparing(one -> one.name().toString()))
                        .toList());
    }

    /** A user, group or service. */
    public Principal anyNamed(Caller caller, Name name) {
        gate.require(caller, Operation.READ_USERS, Address.METASTORE);
        return principals.named(name);
    }

    public Principal get(Caller caller, UUID id) {
        gate.require(caller, Operation.READ_USERS, Address.METASTORE);
        return byId(id);
    }

    /** @param userName what every match is called, where the filter says so: that saves a scan */
    public Listing<Principal> list(
            Caller caller, @Nullable Predicate<Principal> filter, @Nullable String userName, int skip, int count) {
        gate.require(caller, Operation.READ_USERS, Address.METASTORE);
        return roster.list(
                Principal.Type.USER,
                users -> users,
                filter,
                userName == null ? null : principals.byAlias(Principal.Type.USER, userName),
                skip,
                count);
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
                roster.refuseIfAdmin(change, old);
            }
            change.record(
                    Map.of("principal", old.name().toString(), "new_name", name.toString(), "active", next.active()));
            roster.setActive(change, old, next.active());
            return principals.describe(id, name, next.profile(), change.stamp().at());
        });
    }

    /** As in Unity Catalog, the user stays listed as inactive, and its name stays taken. */
    public void delete(Caller caller, UUID id) {
        governance.change(caller, Operation.DELETE_USER, Address.METASTORE, change -> roster.delete(change, byId(id)));
    }

    /** Forgets the account that the user signed in with, so that the next sign-in binds a new one. */
    public void resetIdentity(Caller caller, Name name) {
        governance.change(caller, Operation.RESET_IDENTITY, Address.METASTORE, change -> {
            Principal user = roster.named(Principal.Type.USER, name);
            change.record(Map.of("principal", user.name().toString()));
            tokens.endAllOf(user.id());
            return principals.bind(user.id(), null, change.stamp().at());
        });
    }

    private void checkFree(Name name, Principal.Profile profile, @Nullable UUID self) {
        String userName = requireNonNullElse(profile.get(Principal.Trait.USER_NAME), name.toString());
        roster.checkFree(name, principals.byAlias(Principal.Type.USER, userName), self);
    }

    private Principal byId(UUID id) {
        return roster.byId(Principal.Type.USER, id);
    }
}
