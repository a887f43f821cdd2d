package io.keydesk.authz;

import io.keydesk.change.AuditEvent;
import io.keydesk.object.DroppedObjects;
import io.keydesk.object.Securable;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Component;

/**
 * This is the gate for dropped objects. It judges a caller as if the object were back, with the grants that it would
 * have.
 */
@Component
public class TrashGate {
    private final Gate gate;
    private final DroppedObjects dropped;
    private final EffectiveGrants grants;

    TrashGate(Gate gate, DroppedObjects dropped, EffectiveGrants grants) {
        this.gate = gate;
        this.dropped = dropped;
        this.grants = grants;
    }

    public Authorized require(Caller caller, Operation operation, UUID droppedId) {
        Resolved object = asIfRestored(caller, droppedId);
        Decision decision = object.decide(operation);
        if (decision instanceof Decision.Allowed allowed) {
            return new Authorized(object, operation, allowed);
        }
        throw gate.refuse(
                caller,
                operation,
                new AuditEvent.Subject(droppedId, object.address(), true),
                Gate.refusalMessage(
                        caller, decision, Gate.describeLevels(object.levels, "the dropped object " + droppedId)));
    }

    /** Asks the policy without auditing a refusal. It is for lists, which filter and never refuse. */
    public boolean permits(Caller caller, Operation operation, UUID droppedId) {
        return asIfRestored(caller, droppedId).permits(operation);
    }

    private Resolved asIfRestored(Caller caller, UUID droppedId) {
        List<DroppedObjects.Level> levels = dropped.chain(droppedId);
        List<Securable> chain =
                levels.stream().map(DroppedObjects.Level::object).toList();
        gate.enterCatalogOf(chain);
        List<UUID> ids = chain.stream().map(Securable::id).toList();
        Set<UUID> identities = grants.identitiesOf(caller);
        return new Resolved(
                caller,
                identities,
                chain,
                EffectivePrivileges.of(ids, grants.heldIfRestored(identities, levels)),
                /* restrictions= */ null);
    }
}
