package io.keydesk.principal;

import io.keydesk.access.Caller;
import io.keydesk.access.Gate;
import io.keydesk.access.Governance;
import io.keydesk.access.Operation;
import io.keydesk.domain.Address;
import io.keydesk.domain.ErrorCode;
import io.keydesk.domain.Failure;
import io.keydesk.domain.Name;
import io.keydesk.domain.Principal;
import io.keydesk.domain.Privilege;
import io.keydesk.store.Grants;
import io.keydesk.store.Principals;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.stereotype.Service;

/** Registers, lists and removes users. */
@Service
public class Users {
    public record Listing(long total, List<Principal> users) {}

    private final Gate gate;
    private final Governance governance;
    private final Principals principals;
    private final Grants grants;

    Users(Gate gate, Governance governance, Principals principals, Grants grants) {
        this.gate = gate;
        this.governance = governance;
        this.principals = principals;
        this.grants = grants;
    }

    public Principal create(Caller caller, Name name, boolean active, Principal.Profile profile) {
        return governance.change(caller, Operation.CREATE_USER, Address.METASTORE, change -> {
            if (principals.byName(name).isPresent()) {
                throw new Failure(ErrorCode.ALREADY_EXISTS, "User already exists: " + name);
            }
            change.record(Map.of("principal", name.toString(), "active", active));
            return principals.insert(name, active, profile, change.stamp().at());
        });
    }

    public Principal me(Caller caller) {
        return byId(caller.id());
    }

    public Principal get(Caller caller, UUID id) {
        gate.require(caller, Operation.READ_USERS, Address.METASTORE);
        return byId(id);
    }

    public Listing list(Caller caller, int skip, int count) {
        gate.require(caller, Operation.READ_USERS, Address.METASTORE);
        return new Listing(principals.count(), principals.page(skip, count));
    }

    /** Deactivates the user and ends its grants and ownerships. The name stays taken, so history stays unambiguous. */
    public void delete(Caller caller, UUID id) {
        governance.change(caller, Operation.DELETE_USER, Address.METASTORE, change -> {
            Principal user = byId(id);
            if (grants.heldBy(id, change.authorized().target().id()).stream()
                    .anyMatch(held -> held.privilege() == Privilege.OWNER)) {
                throw new Failure(
                        ErrorCode.FAILED_PRECONDITION,
                        user.name() + " is an admin. Take them out of keydesk.auth.admins first.");
            }
            change.record(
                    Map.of("principal", user.name().toString(), "grants_ended", grants.endAllOf(id, change.stamp())));
            principals.bind(id, null, change.stamp().at());
            return principals.setActive(id, false, change.stamp().at());
        });
    }

    /** Forgets the account that the user signed in with, so that the next sign-in binds a new one. */
    public void resetIdentity(Caller caller, Name name) {
        governance.change(caller, Operation.RESET_IDENTITY, Address.METASTORE, change -> {
            Principal user = principals.named(name);
            change.record(Map.of("principal", user.name().toString()));
            return principals.bind(user.id(), null, change.stamp().at());
        });
    }

    private Principal byId(UUID id) {
        return principals.byId(id).orElseThrow(() -> new Failure(ErrorCode.NOT_FOUND, "User not found: " + id));
    }
}
