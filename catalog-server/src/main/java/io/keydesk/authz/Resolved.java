package io.keydesk.authz;

import com.google.common.base.Suppliers;
import io.keydesk.acl.PrivilegeFilter;
import io.keydesk.change.AuditEvent;
import io.keydesk.core.Address;
import io.keydesk.core.Kind;
import io.keydesk.core.Privilege;
import io.keydesk.object.NameHistory;
import io.keydesk.object.Securable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This is an object that was only looked up. The caller may be allowed nothing on it, so this gives out neither its
 * location nor its details. It tells what the caller may do, and the {@link Gate} can turn it into an {@link
 * Authorized}.
 */
public sealed class Resolved permits Authorized {
    /** This holds the metastore, then each level down to the object. */
    final List<Securable> levels;

    final EffectivePrivileges privileges;

    private final Caller caller;
    private final Set<UUID> identities;

    /** This is null unless the object is a table, and policies count for this look at it. */
    private final @Nullable Supplier<Optional<Restriction>> restriction;

    /** @param restrictions null if no row filter or column mask counts, as for a dropped object */
    Resolved(
            Caller caller,
            Set<UUID> identities,
            List<Securable> levels,
            EffectivePrivileges privileges,
            @Nullable Restrictions restrictions) {
        this.restriction =
                restrictions == null || levels.get(levels.size() - 1).kind().nameSpace() != Kind.TABLE
                        ? null
                        : Suppliers.memoize(() -> restrictions.on(levels, caller.id(), caller.name(), identities));
        this.caller = caller;
        this.identities = identities;
        this.levels = List.copyOf(levels);
        this.privileges = privileges;
    }

    Resolved(Resolved object) {
        this.caller = object.caller;
        this.identities = object.identities;
        this.levels = object.levels;
        this.privileges = object.privileges;
        this.restriction = object.restriction;
    }

    /** Returns what row filters and column masks leave of this table for the caller. It is empty if they leave all. */
    public Optional<Restriction> restriction() {
        return restriction == null ? Optional.empty() : restriction.get();
    }

    /** Tells whether a policy could restrict the caller here. None does for a filter worker's lease, or for what is no table. */
    public boolean isSubjectToPolicies() {
        return restriction != null;
    }

    /** Returns the object's name and ids, as the reports take them. */
    public NameHistory.TreePosition position() {
        return new NameHistory.TreePosition(address(), chainIds(), /* existed= */ true);
    }

    public Caller caller() {
        return caller;
    }

    /** Returns the ids of the caller and of all its groups. */
    public Set<UUID> identities() {
        return identities;
    }

    public UUID id() {
        return levels.get(levels.size() - 1).id();
    }

    public Kind kind() {
        return levels.get(levels.size() - 1).kind();
    }

    /** Returns the ids of the metastore and of each level down to the object. */
    public List<UUID> chainIds() {
        return levels.stream().map(Securable::id).toList();
    }

    /** Returns the object's full name, as it is stored. */
    public Address address() {
        return Securable.addressOf(levels);
    }

    public AuditEvent.Subject subject() {
        return new AuditEvent.Subject(id(), address());
    }

    public boolean permits(Operation operation) {
        return decide(operation) instanceof Decision.Allowed;
    }

    /**
     * Authorizes an operation, if the caller may do it. Unlike at the gate, a refusal is not audited, so this suits a
     * filter.
     */
    public Optional<Authorized> ifPermits(Operation operation) {
        return decide(operation) instanceof Decision.Allowed allowed
                ? Optional.of(new Authorized(this, operation, allowed))
                : Optional.empty();
    }

    Decision decide(Operation operation) {
        Decision decision = Policy.decide(operation, kind(), caller.token().kind(), privileges);
        // A staging table has no copy, and a key for it would open the table that it becomes.
        boolean closed = !Policy.OPEN_TO_RESTRICTED.contains(operation)
                || (kind() == Kind.STAGING_TABLE && operation == Operation.VEND_READ);
        return closed && decision instanceof Decision.Allowed
                ? restriction().<Decision>map(Decision.Restricted::new).orElse(decision)
                : decision;
    }

    /**
     * Finds the children that the caller may do this to, by asking the policy about each privilege that one can hold on such
     * a child. So a list and a single request cannot disagree.
     *
     * @return empty if the caller may do it to all children, and otherwise a filter that a query can apply
     */
    public Optional<PrivilegeFilter> filterFor(Operation operation, Kind child) {
        Requirement requirement = Policy.requirementFor(operation, child);
        if (requirement.evaluate(privileges) instanceof Decision.Allowed) {
            return Optional.empty();
        }
        Set<Privilege> sufficient = Stream.of(Privilege.values())
                .filter(privilege -> privilege == Privilege.OWNER || privilege.grantableOn(child))
                .filter(caller::counts)
                .filter(privilege ->
                        requirement.evaluate(privileges.with(privilege, levels.size())) instanceof Decision.Allowed)
                .collect(Collectors.toUnmodifiableSet());
        return Optional.of(new PrivilegeFilter(identities, sufficient));
    }
}
