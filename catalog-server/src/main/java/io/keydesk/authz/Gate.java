package io.keydesk.authz;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import io.keydesk.acl.Grant;
import io.keydesk.audit.AuditTrail;
import io.keydesk.change.AuditEvent;
import io.keydesk.change.CatalogLocks;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.Privilege;
import io.keydesk.core.StoragePath;
import io.keydesk.object.Metastore;
import io.keydesk.object.Securable;
import io.keydesk.object.SecurableStore;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * The gate is the one way to an object. It resolves the target, asks the policy, and only then returns the object, so a
 * use case that forgets the gate has nothing to return. Every refusal is audited.
 */
@Component
public class Gate {

    private static final Set<Kind> EVERY_KIND = Set.of(Kind.values());

    private final Metastore metastore;
    private final SecurableStore securables;
    private final AuditTrail audit;
    private final Clock clock;
    private final EffectiveGrants grants;

    private final Restrictions restrictions;
    private final CatalogLocks catalogLocks;

    Gate(
            Metastore metastore,
            SecurableStore securables,
            AuditTrail audit,
            Clock clock,
            EffectiveGrants grants,
            Restrictions restrictions,
            CatalogLocks catalogLocks) {
        this.restrictions = restrictions;
        this.catalogLocks = catalogLocks;
        this.metastore = metastore;
        this.securables = securables;
        this.audit = audit;
        this.clock = clock;
        this.grants = grants;
    }

    /**
     * Returns the object if the caller may do the operation. A missing object is refused just as an existing one would
     * be, unless the caller may know what its parent holds. So a refusal does not reveal which names exist.
     */
    public Authorized require(Caller caller, Operation operation, Address address) {
        List<Securable> chain = resolve(address);
        IntFunction<String> phrase = depth -> address.upTo(depth).phrase();
        if (chain.size() > address.parts().size()) {
            Authorized object = decide(caller, operation, chain, address, phrase);
            checkIsTheOneShown(object, address);
            return object;
        }
        Resolved parent = resolved(caller, chain);
        Decision decision =
                Policy.decide(operation, address.kind(), caller.token().kind(), parent.privileges);
        if (!parent.permits(Operation.GET) && !(decision instanceof Decision.Allowed)) {
            throw refuse(
                    caller, operation, new AuditEvent.Subject(null, address), refusalMessage(caller, decision, phrase));
        }
        throw notFound(address, chain);
    }

    private static void checkIsTheOneShown(Authorized object, Address address) {
        Map<Address, UUID> shownIds = object.caller().shownIds();
        if (!shownIds.isEmpty() && !object.id().equals(shownIds.getOrDefault(address, object.id()))) {
            throw new Failure(
                    ErrorCode.ABORTED,
                    "The " + address.phrase() + " that you were shown has been dropped or renamed,"
                            + " and another has its name now. Nothing was changed.");
        }
    }

    /** Authorizes another operation on an object that this request has already looked up. */
    public Authorized require(Resolved object, Operation operation) {
        Address address = object.address();
        return decide(
                object.caller(),
                operation,
                object.levels,
                address,
                depth -> address.upTo(depth).phrase());
    }

    /**
     * Authorizes an operation on a target that the caller named by id or by path. A refusal calls it by the given
     * phrase, and so reveals no name.
     *
     * @return empty if no live object of these kinds has the id
     */
    public Optional<Authorized> requireById(
            Caller caller, Operation operation, UUID id, Set<Kind> kinds, String phrase) {
        return chainTo(id, kinds).map(chain -> decide(caller, operation, chain, null, describeLevels(chain, phrase)));
    }

    /**
     * Authorizes an operation on the object that holds a path. A caller who may not see that object gets the same
     * refusal for every path, so it cannot map the storage.
     *
     * @return empty if no live object of these kinds has the id
     */
    public Optional<Authorized> requireAt(
            Caller caller, Operation operation, UUID id, Set<Kind> kinds, StoragePath path) {
        return chainTo(id, kinds).map(chain -> decideAtPath(caller, operation, chain, path));
    }

    private Authorized decideAtPath(Caller caller, Operation operation, List<Securable> chain, StoragePath path) {
        Securable target = chain.get(chain.size() - 1);
        Resolved holder = resolved(caller, chain);
        if (!holder.permits(operation) && (target.kind() == Kind.METASTORE || !holder.permits(Operation.GET))) {
            throw refuse(
                    caller,
                    operation,
                    new AuditEvent.Subject(target.id(), Securable.addressOf(chain), true),
                    pathRefusalMessage(caller, operation, path));
        }
        return decide(
                caller,
                operation,
                chain,
                null,
                describeLevels(chain, "the " + target.kind().noun() + " that holds " + path));
    }

    /** Words a refusal that is true whatever holds the path, and so tells nothing about what does. */
    private static String pathRefusalMessage(Caller caller, Operation operation, StoragePath path) {
        boolean forKey = operation == Operation.VEND_READ || operation == Operation.VEND_READ_WRITE;
        Operation onLocation = operation == Operation.FINISH_STAGING ? Operation.PLACE_TABLE : operation;
        String privileges = Policy.requirementFor(onLocation, Kind.EXTERNAL_LOCATION)
                .steps(new EffectivePrivileges(List.of()))
                .map(step -> step.privilege().toString())
                .collect(joining(" and "));
        return caller.name() + " needs " + privileges + " on an external location that holds " + path
                + (forKey ? ", or the right to such a key for the table, volume or model that is there." : ".");
    }

    /**
     * Returns the words for each level of the chain, by depth. They use no name, since the caller may not know the
     * names.
     */
    static IntFunction<String> describeLevels(List<Securable> chain, String target) {
        return depth -> depth == chain.size() - 1
                ? target
                : "the " + chain.get(depth).kind().noun() + " of " + target;
    }

    /**
     * Looks up the parent of a list. Lists filter and never refuse, so this requires no privilege.
     *
     * @return empty for a missing object that the caller may not know to be missing. Its list then looks like any other
     *     in which the caller sees nothing
     */
    public Optional<Resolved> lookUp(Caller caller, Address address) {
        List<Securable> chain = resolve(address);
        Resolved deepest = resolved(caller, chain);
        if (chain.size() > address.parts().size()) {
            return Optional.of(deepest);
        }
        if (deepest.permits(Operation.GET)) {
            throw notFound(address, chain);
        }
        return Optional.empty();
    }

    /** Returns the metastore, which tells what the caller may do across the whole catalog. */
    public Resolved metastore(Caller caller) {
        return resolved(caller, List.of(metastore.root()));
    }

    /**
     * Looks up the object that a search index or a lineage edge points at. The caller may be
     * allowed nothing on it, so ask {@link Resolved#permits}.
     */
    public Optional<Resolved> lookUp(Caller caller, UUID id) {
        return chainTo(id, EVERY_KIND).map(chain -> resolved(caller, chain));
    }

    /**
     * Looks up an object by name, and returns empty if it is missing. The use case must not tell the caller whether it
     * was.
     */
    public Optional<Resolved> lookUpIfThere(Caller caller, Address address) {
        List<Securable> chain = resolve(address);
        return chain.size() > address.parts().size() ? Optional.of(resolved(caller, chain)) : Optional.empty();
    }

    /** Audits a refusal, and returns the failure to throw. The subject is null if the refusal concerns no object. */
    public Failure refuse(Caller caller, Operation operation, AuditEvent.@Nullable Subject subject, String why) {
        return refuse(caller, operation, subject, why, false);
    }

    /**
     * Audits the refusal of a write key that the grants allow. Engines ask for one even to
     * read, so the refusal is marked as routine.
     */
    public Failure refuseWriteKey(Authorized object, String why) {
        return refuse(object.caller(), object.operation(), object.subject(), why, true);
    }

    /** Refuses a restricted caller for a part of an operation that writes the table, or would open its own folder. */
    public void requireUnrestricted(Authorized table) {
        table.restriction().ifPresent(restriction -> {
            throw refuse(
                    table.caller(), table.operation(), table.subject(), restrictedMessage(table.caller(), restriction));
        });
    }

    /**
     * Returns how the caller is shown the objects of a list or of an answer: each as it is, or a table as the caller's filtered copy.
     * It authorizes nothing.
     */
    public UnaryOperator<Securable> viewOf(Caller caller) {
        Supplier<Set<UUID>> withPolicies = Suppliers.memoize(restrictions::objectsWithPolicies);
        Map<UUID, Boolean> inheritsByParent = new HashMap<>();
        return object -> {
            if (object.kind() != Kind.TABLE
                    || object.details().showsCopy()
                    || withPolicies.get().isEmpty()) {
                return object;
            }
            boolean inherits = inheritsByParent.computeIfAbsent(
                    requireNonNull(object.parentId()),
                    parentId -> securables.containersOf(object).stream()
                            .map(Securable::id)
                            .anyMatch(withPolicies.get()::contains));
            return inherits || withPolicies.get().contains(object.id())
                    ? restrictions
                            .on(securables.chainTo(object), caller.id(), caller.name(), grants.identitiesOf(caller))
                            .map(restriction -> object.with(restriction.copy(), object.updated()))
                            .orElse(object)
                    : object;
        };
    }

    /** Refuses a narrow token for a part of an operation that reaches further than the operation usually does. */
    public void requireFullToken(Authorized object) {
        if (object.caller().token().kind() != TokenKind.FULL) {
            throw refuse(
                    object.caller(),
                    object.operation(),
                    object.subject(),
                    object.caller().whatItsTokenCanDo());
        }
    }

    private Failure refuse(
            Caller caller, Operation operation, AuditEvent.@Nullable Subject subject, String why, boolean probe) {
        audit.recordDenial(caller.actor()
                .denied(
                        clock.instant(),
                        operation,
                        subject,
                        probe ? Map.of("reason", why, AuditEvent.PROBE, true) : Map.of("reason", why)));
        return new Failure(ErrorCode.PERMISSION_DENIED, why);
    }

    /** @param requestedAddress the target as the caller spelled it, if it did */
    private Authorized decide(
            Caller caller,
            Operation operation,
            List<Securable> chain,
            @Nullable Address requestedAddress,
            IntFunction<String> phrase) {
        Securable target = chain.get(chain.size() - 1);
        Resolved object = resolved(caller, chain);
        Decision decision = object.decide(operation);
        if (decision instanceof Decision.Allowed allowed) {
            return new Authorized(object, operation, allowed);
        }
        // Spark and deltalake ask for a write key first, even to read. That refusal is routine for a reader.
        boolean probe = operation == Operation.VEND_READ_WRITE && object.permits(Operation.VEND_READ);
        // Callers read their own audit rows, which must tell them no more than the refusal does.
        boolean visible = object.permits(Operation.GET);
        Address address = visible || requestedAddress == null ? Securable.addressOf(chain) : requestedAddress;
        throw refuse(
                caller,
                operation,
                new AuditEvent.Subject(target.id(), address, !visible && requestedAddress == null),
                refusalMessage(caller, decision, phrase),
                probe);
    }

    static String refusalMessage(Caller caller, Decision refusal, IntFunction<String> phrase) {
        if (refusal instanceof Decision.Restricted restricted) {
            return restrictedMessage(caller, restricted.restriction());
        }
        if (!(refusal instanceof Decision.Denied denied)) {
            return caller.whatItsTokenCanDo();
        }
        Requirement.Holds missing = denied.missing();
        String object = phrase.apply(missing.depth());
        String hint = caller.token().groupsLeftOut()
                ? " The identity provider left the groups out of the token, so only provisioned memberships count."
                : "";
        if (missing.privilege() == Privilege.OWNER) {
            return caller.name() + (missing.depth() == 0 ? " is not an admin of " : " does not own ") + object + "."
                    + hint;
        }
        return caller.name() + " needs " + missing.privilege() + " on " + object + "." + hint;
    }

    private static String restrictedMessage(Caller caller, Restriction restriction) {
        return "The policy " + restriction.policies().get(0).name() + " restricts what " + caller.name()
                + " sees of the table, so they may read only a filtered copy of it, and may not write.";
    }

    /** Returns the metastore, then as many levels of the address as exist. */
    List<Securable> resolve(Address address) {
        List<Securable> chain = new ArrayList<>(List.of(metastore.root()));
        for (int level = 0; level < address.parts().size() && chain.size() > level; level++) {
            securables
                    .child(
                            chain.get(level).id(),
                            address.kind().levels().get(level),
                            address.parts().get(level))
                    .ifPresent(chain::add);
        }
        return chain;
    }

    private Optional<List<Securable>> chainTo(UUID id, Set<Kind> kinds) {
        return securables
                .byId(id)
                .filter(target -> kinds.contains(target.kind()))
                .map(securables::chainTo)
                .filter(chain -> chain.get(0).parentId() == null);
    }

    /** A change of governance may rely on what it looks up only once it has locked that object's catalog. */
    void enterCatalogOf(List<Securable> chain) {
        Securable.catalogOf(chain).ifPresent(catalogLocks::enter);
    }

    private Resolved resolved(Caller caller, List<Securable> chain) {
        enterCatalogOf(chain);
        List<UUID> ids = new ArrayList<>(chain.size());
        for (Securable level : chain) {
            ids.add(level.id());
        }
        Set<UUID> identities = grants.identitiesOf(caller);
        List<Grant> held = grants.heldOnChain(identities, ids);
        held.removeIf(grant -> !caller.counts(grant.privilege()));
        return new Resolved(caller, identities, chain, EffectivePrivileges.of(ids, held), restrictions);
    }

    static Failure notFound(Address address, List<Securable> existing) {
        Address missing = address.upTo(existing.size());
        return missing.kind().notFound(missing.toString());
    }
}
