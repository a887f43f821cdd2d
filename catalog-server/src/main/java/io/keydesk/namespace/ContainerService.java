package io.keydesk.namespace;

import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Change;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Governance;
import io.keydesk.authz.Operation;
import io.keydesk.change.ChangeSize;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.StoragePath;
import io.keydesk.core.TextLimits;
import io.keydesk.object.ContainerDetails;
import io.keydesk.object.Details;
import io.keydesk.object.Securable;
import io.keydesk.object.SecurableStore;
import io.keydesk.storage.LocationRules;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Creates, changes and drops containers: catalogs and schemas, which differ only in their depth. */
@Service
public class ContainerService {
    private final Gate gate;
    private final Governance governance;
    private final ObjectLifecycle lifecycle;
    private final LocationRules locations;
    private final SecurableStore securables;
    private final List<ContainerRule> rules;

    ContainerService(
            Gate gate,
            Governance governance,
            ObjectLifecycle lifecycle,
            LocationRules locations,
            SecurableStore securables,
            List<ContainerRule> rules) {
        this.gate = gate;
        this.governance = governance;
        this.lifecycle = lifecycle;
        this.locations = locations;
        this.securables = securables;
        this.rules = rules;
    }

    /** @param storageRoot the folder for the managed objects inside, or null if the container has none of its own */
    public ObjectEntry create(
            Caller caller,
            Address address,
            @Nullable String comment,
            @Nullable Map<String, String> properties,
            @Nullable String storageRoot) {
        TextLimits.check("comment", comment);
        StoragePath root = storageRoot == null ? null : StoragePath.parse(storageRoot);
        Map<String, String> given = TextLimits.properties(properties);
        // Spark sends a schema's COMMENT as a property.
        ContainerDetails details = new ContainerDetails(comment != null ? comment : given.get("comment"), given, root);
        Operation operation = address.kind() == Kind.CATALOG ? Operation.CREATE_CATALOG : Operation.CREATE_SCHEMA;
        return governance.change(
                () -> {
                    Authorized parent = gate.require(caller, operation, address.parent());
                    if (root != null) {
                        locations.requireStorageRoot(caller, root);
                    }
                    return parent;
                },
                change -> {
                    ObjectEntry created = lifecycle.create(
                            change,
                            UUID.randomUUID(),
                            address.kind(),
                            address.name(),
                            applyRules(change, address, Map.of(), details));
                    if (root != null) {
                        locations.claimStorageRoot(change, created.securable());
                    }
                    return created;
                });
    }

    /**
     * Changes a container. As in Unity Catalog, properties replace the earlier ones, and null or empty ones change nothing.
     *
     * @param storageRoot null to leave it. A new one is for the managed objects that are made afterwards, and no file moves
     */
    public ObjectEntry update(
            Caller caller,
            Address address,
            ObjectEdit edit,
            @Nullable Map<String, String> properties,
            @Nullable StoragePath storageRoot) {
        Map<String, String> given = TextLimits.properties(properties);
        Supplier<Authorized> authorize = () -> {
            Authorized container =
                    gate.require(caller, edit.operation(!given.isEmpty() || storageRoot != null), address);
            newRoot(container.target(), storageRoot).ifPresent(root -> locations.requireStorageRoot(caller, root));
            return container;
        };
        return governance.change(authorize, change -> {
            Securable before = change.authorized().target();
            ContainerDetails old = before.details(ContainerDetails.class);

            if (edit.newName() != null && !edit.newName().equals(address.name())) {
                rules.forEach(rule -> rule.checkRename(address, old.properties()));
            }
            Map<String, String> wanted =
                    given.isEmpty() ? old.properties() : carryOver(address, old.properties(), given);
            Optional<StoragePath> root = newRoot(before, storageRoot);
            ContainerDetails next =
                    new ContainerDetails(edit.commentOr(old.comment()), wanted, root.orElse(old.storageRoot()));
            ObjectEntry updated = lifecycle.update(change, edit, applyRules(change, address, old.properties(), next));
            if (root.isPresent()) {
                lifecycle.checkNewStorageRoot(change);
                locations.moveStorageRoot(change, before, updated.securable());
            }
            return updated;
        });
    }

    /** Returns the given properties, with those of the old ones that a rule keeps. */
    private Map<String, String> carryOver(Address address, Map<String, String> old, Map<String, String> given) {
        Map<String, String> properties = given;
        for (ContainerRule rule : rules) {
            properties = rule.carryOver(address, old, properties);
        }
        return properties;
    }

    public ObjectEntry editProperty(Caller caller, Address address, PropertyEdit edit) {
        return edit(caller, address, old -> {
            Map<String, String> properties = carryOver(address, old.properties(), edit.applyTo(old.properties()));
            edit.checkHonouredBy(properties, "it belongs to the schema's product or to its contracts.");
            return old.withProperties(properties);
        });
    }

    /** Returns the given storage root, or empty if none was given or the container already has that one. */
    private static Optional<StoragePath> newRoot(Securable container, @Nullable StoragePath given) {
        StoragePath old = container.details(ContainerDetails.class).storageRoot();
        return Optional.ofNullable(given)
                .filter(root -> old == null || !root.readings().contains(old));
    }

    /** Applies an edit that depends on the present details. It reads them under the write lock, so no other change is lost. */
    public ObjectEntry edit(Caller caller, Address address, UnaryOperator<ContainerDetails> edit) {
        return governance.change(caller, Operation.UPDATE, address, change -> {
            ContainerDetails old = change.authorized().target().details(ContainerDetails.class);
            return lifecycle.update(
                    change, ObjectEdit.NONE, applyRules(change, address, old.properties(), edit.apply(old)));
        });
    }

    private Details applyRules(Change change, Address address, Map<String, String> old, ContainerDetails wanted) {
        Map<String, String> properties = wanted.properties();
        for (ContainerRule rule : rules) {
            properties = rule.propertiesToStore(change, address, old, properties);
        }
        return wanted.withProperties(properties);
    }

    public void drop(Caller caller, Address address, boolean force) {
        ChangeSize size = force ? ChangeSize.LARGE : ChangeSize.ORDINARY;
        governance.change(size, () -> gate.require(caller, Operation.DROP, address), change -> {
            if (force) {
                // It would also drop volumes, models and functions.
                gate.requireFullToken(change.authorized());
            } else {
                checkEmpty(address, change.authorized().target());
            }
            return lifecycle.drop(change);
        });
    }

    private void checkEmpty(Address address, Securable container) {
        Map<String, String> properties =
                container.details(ContainerDetails.class).properties();
        rules.forEach(rule -> rule.checkDropWithoutForce(address, properties));
        if (securables.hasChildren(container.id())) {
            throw new Failure(
                    ErrorCode.FAILED_PRECONDITION,
                    "The " + address.phrase() + " is not empty. Use force=true to drop it with all that it holds.");
        }
    }
}
