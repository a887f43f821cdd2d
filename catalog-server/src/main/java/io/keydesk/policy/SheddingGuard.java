package io.keydesk.policy;

import static java.util.Objects.requireNonNull;

import io.keydesk.authz.Authorized;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Operation;
import io.keydesk.authz.TrashGate;
import io.keydesk.change.CatalogEvent;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Moment;
import io.keydesk.identity.Principal;
import io.keydesk.identity.PrincipalStore;
import io.keydesk.namespace.MoveRule;
import io.keydesk.object.NameHistory;
import io.keydesk.object.Securable;
import io.keydesk.storage.ManagedStorage;
import io.keydesk.tag.Tag;
import io.keydesk.tag.TagRule;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Refuses what would free a table of a policy, unless the caller could delete that policy anyway. */
@Component
class SheddingGuard implements TagRule, MoveRule {
    private static final String MOVE_COPIES = "move its filtered copies to another storage root";

    private final Gate gate;
    private final PolicyStore store;
    private final PolicyResolver resolver;
    private final PrincipalStore principals;
    private final NameHistory nameHistory;
    private final TrashGate trashGate;
    private final ManagedStorage managedStorage;

    SheddingGuard(
            Gate gate,
            PolicyStore store,
            PolicyResolver resolver,
            PrincipalStore principals,
            NameHistory nameHistory,
            TrashGate trashGate,
            ManagedStorage managedStorage) {
        this.gate = gate;
        this.store = store;
        this.resolver = resolver;
        this.principals = principals;
        this.nameHistory = nameHistory;
        this.trashGate = trashGate;
        this.managedStorage = managedStorage;
    }

    /** A policy below the object reads its tag too, since tables inherit tags. So does one in the trash, which may come back. */
    @Override
    public void checkMayEnd(Authorized object, Tag tag) {
        List<DataPolicy> reading = store.reading(tag).stream()
                .filter(policy -> requireNonNull(
                                tag.column() == null
                                        ? policy.rule().tableTag()
                                        : policy.rule().columnTag())
                        .matches(tag))
                .toList();
        Map<UUID, NameHistory.TreePosition> places = placesOf(reading);
        for (DataPolicy policy : reading) {
            if (object.chainIds().contains(policy.securableId())
                    || requireNonNull(places.get(policy.securableId())).ids().contains(object.id())) {
                requireManager(
                        object,
                        policy,
                        "remove or change the tag " + Failure.quote(tag.key().spelling()) + ", which it reads");
            }
        }
    }

    @Override
    public void checkMove(Authorized table, Authorized newParent) {
        List<Securable> moved = Stream.concat(newParent.chain().stream(), Stream.of(table.target()))
                .toList();
        List<DataPolicy> after =
                resolver.reaching(moved).map(TablePolicies::all).orElse(List.of());
        for (DataPolicy policy :
                resolver.reaching(table.chain()).map(TablePolicies::all).orElse(List.of())) {
            if (!after.contains(policy)) {
                requireManager(table, policy, "move the table out of its reach");
            } else if (!managedStorage.of(moved).equals(managedStorage.of(table.chain()))) {
                requireManager(table, policy, MOVE_COPIES);
            }
        }
    }

    /** Whoever chooses where the copies lie may be able to read that store, and so the copies of readers who see more. */
    @Override
    public void checkNewStorageRoot(Authorized container) {
        store.on(container.chainIds()).forEach(policy -> requireManager(container, policy, MOVE_COPIES));
    }

    private void requireManager(Authorized object, DataPolicy policy, String what) {
        if (!trashGate.permits(object.caller(), Operation.DELETE_POLICY, policy.securableId())) {
            throw gate.refuse(
                    object.caller(),
                    object.operation(),
                    object.subject(),
                    "Only whoever manages the policy " + policy.name() + " may " + what + ".");
        }
    }

    /** The members of a deleted group would be free of every policy that restricts by that group. */
    @EventListener
    void refuseToDeleteARestrictedGroup(CatalogEvent.AllGrantsEnding event) {
        UUID id = event.principalId();
        Principal group = principals
                .byId(id)
                .filter(principal -> principal.type() == Principal.Type.GROUP)
                .orElse(null);
        if (group == null) {
            return;
        }
        store.naming(id).stream()
                .filter(policy -> policy.rule().restrictingPrincipals().anyMatch(id::equals))
                .findFirst()
                .ifPresent(policy -> {
                    throw new Failure(
                            ErrorCode.FAILED_PRECONDITION,
                            "The group " + group.name() + " cannot be deleted, because the policy " + policy.name()
                                    + " on "
                                    + requireNonNull(placesOf(List.of(policy)).get(policy.securableId()))
                                            .address()
                                            .phrase()
                                    + " restricts its members. Change that policy first or, if its object is in the trash, purge that.");
                });
    }

    private Map<UUID, NameHistory.TreePosition> placesOf(List<DataPolicy> policies) {
        return nameHistory.place(
                policies.stream().map(DataPolicy::securableId).collect(Collectors.toSet()), Moment.PRESENT);
    }
}
