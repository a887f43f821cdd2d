package io.keydesk.authz;

import io.keydesk.core.Address;
import io.keydesk.core.Privilege;
import io.keydesk.object.Securable;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.springframework.stereotype.Component;

/**
 * Lets a worker at the files from which it builds filtered copies. Only a grant of {@code BUILD FILTERED COPIES} to the service itself
 * counts, so an admin, who holds every privilege on the metastore, is no worker.
 */
@Component
public class FilterWorkerGate {
    private final Gate gate;
    private final EffectiveGrants grants;

    FilterWorkerGate(Gate gate, EffectiveGrants grants) {
        this.gate = gate;
        this.grants = grants;
    }

    /** Returns the metastore, if the caller is a worker. */
    public Authorized require(Caller caller) {
        Authorized metastore = gate.require(caller, Operation.BUILD_FILTERED_COPY, Address.METASTORE);
        if (grants.heldOnChain(Set.of(caller.id()), metastore.chainIds()).stream()
                .noneMatch(grant -> grant.privilege() == Privilege.BUILD_FILTERED_COPIES)) {
            throw gate.refuse(
                    caller,
                    Operation.BUILD_FILTERED_COPY,
                    metastore.subject(),
                    caller.name() + " needs to be a service with BUILD FILTERED COPIES on the metastore.");
        }
        return metastore;
    }

    /**
     * Authorizes a key for a table of which the worker has leased a copy. No policy restricts that key.
     *
     * @param chain ends in the table, with the details of the folder that the key is to open
     */
    public Authorized forKey(Caller caller, List<Securable> chain, boolean write) {
        Authorized metastore = require(caller);
        return new Authorized(
                new Resolved(caller, metastore.identities(), chain, metastore.privileges, /* restrictions= */ null),
                write ? Operation.VEND_READ_WRITE : Operation.VEND_READ,
                new Decision.Allowed(metastore.until().orElse(Instant.MAX)));
    }
}
