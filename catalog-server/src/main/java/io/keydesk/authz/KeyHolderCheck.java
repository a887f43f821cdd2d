package io.keydesk.authz;

import io.keydesk.acl.Grant;
import io.keydesk.core.Kind;
import io.keydesk.identity.PrincipalStore;
import io.keydesk.object.DroppedObjects;
import io.keydesk.object.Securable;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Asks the policy about the holder of a live key, who need not be the caller. It gives access to nothing. */
@Component
public class KeyHolderCheck {
    private final DroppedObjects dropped;
    private final EffectiveGrants grants;

    private final PrincipalStore principals;
    private final Restrictions restrictions;

    KeyHolderCheck(
            DroppedObjects dropped, EffectiveGrants grants, PrincipalStore principals, Restrictions restrictions) {
        this.principals = principals;
        this.restrictions = restrictions;
        this.dropped = dropped;
        this.grants = grants;
    }

    /**
     * Tells whether the holder could get a key like this one for the object. A staging table counts as the table that
     * it is to become.
     */
    public boolean couldGet(Caller caller, LiveKey key, UUID objectId) {
        List<Securable> chain = chain(objectId);
        return couldGet(caller, key, chain, chain.get(chain.size() - 1).kind().nameSpace())
                && !isRestricted(key.holderId(), chain);
    }

    /** Tells whether a row filter or a column mask keeps the principal from the files of the last object in the chain. */
    public boolean isRestricted(UUID holderId, List<Securable> chain) {
        return chain.get(chain.size() - 1).kind().nameSpace() == Kind.TABLE
                && principals
                        .byId(holderId)
                        .flatMap(holder ->
                                restrictions.on(chain, holderId, holder.name(), grants.identitiesAsLastSeen(holderId)))
                        .isPresent();
    }

    /** Tells whether the holder could get a key like this one for any new table in the schema of the key's own object. */
    public boolean couldGetForASuccessor(Caller caller, LiveKey key) {
        if (key.objectId() == null) {
            return false;
        }
        List<Securable> chain = chain(key.objectId());
        return couldGet(caller, key, chain.subList(0, chain.size() - 1), Kind.TABLE);
    }

    /** A holder other than the caller must also keep the right for as long as the key lives. */
    private boolean couldGet(Caller caller, LiveKey key, List<Securable> chain, Kind kind) {
        boolean callerHoldsKey = key.holderId().equals(caller.id());
        Set<UUID> identities =
                callerHoldsKey ? grants.identitiesOf(caller) : grants.identitiesAsLastSeen(key.holderId());
        List<UUID> ids = chain.stream().map(Securable::id).toList();
        List<Grant> held = grants.heldOnChain(identities, ids);
        Requirement requirement =
                Policy.requirementFor(key.write() ? Operation.VEND_READ_WRITE : Operation.VEND_READ, kind);
        return requirement.evaluate(EffectivePrivileges.of(ids, held)) instanceof Decision.Allowed allowed
                && (callerHoldsKey || !allowed.until().isBefore(key.expiresAt()));
    }

    private List<Securable> chain(UUID id) {
        return dropped.chain(id).stream().map(DroppedObjects.Level::object).toList();
    }
}
