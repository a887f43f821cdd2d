package io.keydesk.namespace;

import static java.util.Objects.requireNonNullElse;

import io.keydesk.access.Caller;
import io.keydesk.access.Governance;
import io.keydesk.access.Operation;
import io.keydesk.domain.Address;
import io.keydesk.domain.Details;
import io.keydesk.domain.Failure;
import io.keydesk.domain.Kind;
import io.keydesk.domain.Name;
import io.keydesk.domain.RoleArn;
import io.keydesk.domain.Text;
import io.keydesk.store.Securables;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Storage credentials: the name of a role to assume, and an external id for its trust policy. Neither is a secret. */
@Service
public class StorageCredentials {
    private final Governance governance;
    private final Lifecycle lifecycle;
    private final Securables securables;

    StorageCredentials(Governance governance, Lifecycle lifecycle, Securables securables) {
        this.governance = governance;
        this.lifecycle = lifecycle;
        this.securables = securables;
    }

    /** The server chooses the external id, so that nobody can borrow a role that trusts another credential. */
    public Entry create(Caller caller, Name name, @Nullable String comment, RoleArn role) {
        Text.check("comment", comment);
        Details details =
                new Details.Credential(comment, role, UUID.randomUUID().toString());
        return governance.change(
                caller,
                Operation.CREATE_CREDENTIAL,
                Address.METASTORE,
                change -> lifecycle.create(change, UUID.randomUUID(), Kind.CREDENTIAL, name, details));
    }

    public Entry update(Caller caller, Address address, Edit edit, @Nullable RoleArn role) {
        return governance.change(caller, edit.operation(role != null), address, change -> {
            Details.Credential old = change.authorized().target().details(Details.Credential.class);
            return lifecycle.update(
                    change,
                    edit,
                    new Details.Credential(
                            edit.commentOr(old.comment()), requireNonNullElse(role, old.role()), old.externalId()));
        });
    }

    public void drop(Caller caller, Address address, boolean force) {
        governance.change(caller, Operation.DROP, address, change -> {
            if (!force && securables.isDependedOn(change.authorized().target().id())) {
                throw Failure.invalid("The " + address.phrase()
                        + " is still used by an external location. Use force=true to drop it anyway.");
            }
            return lifecycle.drop(change);
        });
    }
}
