package io.keydesk.namespace;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.keydesk.acl.Grant;
import io.keydesk.acl.GrantStore;
import io.keydesk.authz.Authorized;
import io.keydesk.authz.Change;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Operation;
import io.keydesk.change.AuditEvent;
import io.keydesk.core.Address;
import io.keydesk.core.Kind;
import io.keydesk.core.Name;
import io.keydesk.core.Privilege;
import io.keydesk.identity.Principal;
import io.keydesk.identity.PrincipalStore;
import io.keydesk.object.ContainerDetails;
import io.keydesk.object.Details;
import io.keydesk.object.DropWriter;
import io.keydesk.object.Securable;
import io.keydesk.object.SecurableStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Creates, renames, hands over and drops objects of every kind. Each step runs inside a governance change. */
@Component
public class ObjectLifecycle {
    private final Gate gate;
    private final SecurableStore securables;
    private final GrantStore grants;
    private final PrincipalStore principals;
    private final DropWriter dropWriter;
    private final ObjectReader objects;
    private final List<ContainerRule> containerRules;
    private final List<MoveRule> moveRules;

    ObjectLifecycle(
            Gate gate,
            SecurableStore securables,
            GrantStore grants,
            PrincipalStore principals,
            DropWriter dropWriter,
            ObjectReader objects,
            List<ContainerRule> containerRules,
            List<MoveRule> moveRules) {
        this.moveRules = moveRules;
        this.gate = gate;
        this.securables = securables;
        this.grants = grants;
        this.principals = principals;
        this.dropWriter = dropWriter;
        this.objects = objects;
        this.containerRules = containerRules;
    }

    /** Makes a child of the change's target, owned by the caller. */
    public ObjectEntry create(Change change, UUID id, Kind kind, Name name, Details details) {
        return create(change, id, kind, name, details, Map.of());
    }

    /** @param alsoAudited more details for the audit row */
    public ObjectEntry create(
            Change change, UUID id, Kind kind, Name name, Details details, Map<String, String> alsoAudited) {
        Authorized parent = change.authorized();
        Address address = parent.address().child(kind, name);
        checkNameFree(parent.target().id(), address);
        Securable created =
                new Securable(id, parent.target().id(), kind, name, details, change.stamp(), change.stamp());
        securables.insert(change, created);
        grants.add(change, id, address, parent.caller().id(), Privilege.OWNER, null, null);
        Map<String, String> audited = new HashMap<>(auditedFields(details));
        audited.putAll(alsoAudited);
        change.record(new AuditEvent.Subject(id, address), audited);
        return new ObjectEntry(created, address, change.stamp().by());
    }

    /** Makes a table of a staging table, as a child of the change's target. */
    public ObjectEntry promoteStagingTable(Change change, Securable staged, Name name, Details details) {
        Address address = change.authorized().address().child(Kind.TABLE, name);
        Securable finished = new Securable(
                staged.id(), staged.parentId(), Kind.TABLE, name, details, change.stamp(), change.stamp());
        securables.update(change, finished);
        change.record(new AuditEvent.Subject(staged.id(), address), auditedFields(details));
        return objects.entry(finished, address);
    }

    public void checkNameFree(UUID parentId, Address address) {
        if (securables.child(parentId, address.kind(), address.name()).isPresent()) {
            throw address.kind().alreadyExists(address.toString());
        }
    }

    /** Applies the edit to the change's target, and stores the given details. */
    public ObjectEntry update(Change change, ObjectEdit edit, Details details) {
        Authorized target = change.authorized();
        Securable old = target.target();
        Name name = requireNonNullElse(edit.newName(), old.name());
        Address address = target.address().parent().child(old.kind(), name);
        if (!name.equals(old.name())) {
            checkNameFree(requireNonNull(old.parentId()), address);
        }
        Map<String, String> changes = auditedChanges(old.details(), details);
        if (edit.newName() != null) {
            changes.put("new_name", name.toString());
        }
        if (edit.owner() != null) {
            changes.put("owner", transferOwnership(change, edit.owner()));
        }
        boolean unchanged = changes.isEmpty() && details.equals(old.details());
        Securable updated = new Securable(
                old.id(),
                old.parentId(),
                old.kind(),
                name,
                details,
                old.created(),
                unchanged ? old.updated() : change.stamp());
        securables.update(change, updated);
        change.record(changes);
        return objects.entry(updated, address);
    }

    /** Returns the audited fields that have a new value. If only other fields differ, it says just that there was an edit. */
    private Map<String, String> auditedChanges(Details before, Details after) {
        Map<String, String> changes = new HashMap<>(auditedFields(after));
        changes.entrySet().removeAll(auditedFields(before).entrySet());
        if (changes.isEmpty() && !after.equals(before)) {
            changes.put("edited", "comment or properties");
        }
        return changes;
    }

    /** Asks the rules whether the change's target may get another storage root. */
    void checkNewStorageRoot(Change change) {
        moveRules.forEach(rule -> rule.checkNewStorageRoot(change.authorized()));
    }

    /** Gives the change's target a name in another parent, or in the same. The caller has found that name free. */
    public Securable move(Change change, Authorized parent, Name name) {
        moveRules.forEach(rule -> rule.checkMove(change.authorized(), parent));
        Securable old = change.authorized().target();
        Securable moved = new Securable(
                old.id(), parent.target().id(), old.kind(), name, old.details(), old.created(), change.stamp());
        securables.update(change, moved);
        change.record(
                Map.of("new_name", parent.address().child(old.kind(), name).toString()));
        return moved;
    }

    /** Makes this principal the owner of the change's target, and returns its name as it is registered. */
    private String transferOwnership(Change change, Name to) {
        Authorized target = change.authorized();
        if (!target.permits(Operation.CHANGE_OWNER)) {
            gate.require(target.caller(), Operation.CHANGE_OWNER, target.address());
        }
        Principal newOwner = principals.recipient(to);
        List<Grant> ownership = grants.ownerships(List.of(target.target().id()));
        if (ownership.stream().noneMatch(held -> held.principalId().equals(newOwner.id()))) {
            ownership.forEach(held -> grants.end(change, held, "ownership went to " + newOwner.name()));
            grants.add(change, target.target().id(), target.address(), newOwner.id(), Privilege.OWNER, null, null);
        }
        return newOwner.name().toString();
    }

    /** Puts the change's target and all below it into the trash, and returns how many objects that is. It deletes no file. */
    public int drop(Change change) {
        int dropped = dropWriter.drop(change, change.authorized().chain(), false);
        Map<String, Object> details =
                new HashMap<>(auditedByRules(change.authorized().target().details()));
        details.put("objects", dropped);
        change.record(details);
        return dropped;
    }

    /** Drops a table whose files are never to be purged. It goes into the trash like any other. */
    public int dropAndRetain(Change change) {
        int dropped = dropWriter.drop(change, change.authorized().chain(), true);
        change.record(Map.of("objects", dropped, "files", "retained"));
        return dropped;
    }

    private Map<String, String> auditedFields(Details details) {
        Map<String, String> fields = new HashMap<>(details.auditedFields());
        fields.putAll(auditedByRules(details));
        return fields;
    }

    private Map<String, String> auditedByRules(Details details) {
        Map<String, String> fields = new HashMap<>();
        if (details instanceof ContainerDetails container) {
            containerRules.forEach(rule -> fields.putAll(rule.auditedFields(container.properties())));
        }
        return fields;
    }
}
