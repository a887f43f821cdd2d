package io.keydesk.grant;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import io.keydesk.acl.Grant;
import io.keydesk.authz.AccessType;
import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.EffectiveGrants;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Operation;
import io.keydesk.authz.Population;
import io.keydesk.authz.Restrictions;
import io.keydesk.core.Address;
import io.keydesk.core.Moment;
import io.keydesk.core.Name;
import io.keydesk.core.Privilege;
import io.keydesk.identity.Principal;
import io.keydesk.identity.PrincipalStore;
import io.keydesk.object.NameHistory.TreePosition;
import io.keydesk.object.TreeWalk;
import io.keydesk.request.MemoryBudget;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.stereotype.Service;

/** Works out which people and services would gain or lose which access by some grant changes. It changes nothing. */
@Service
public class ImpactFinder {
    private static final int MAX_EFFECTS = 10_000;
    private static final int MAX_OBJECTS = 20_000;

    /** The objects that are looked at, times the people who are. */
    private static final long MAX_PAIRS = 5_000_000;

    private static final int OBJECTS_PER_BATCH = 200;

    public record Effect(Name principal, Address object, AccessType action) {}

    /** @param truncated whether a limit was reached, so that there may be more than is listed */
    public record Impact(List<Effect> gains, List<Effect> losses, boolean truncated) {}

    private final Gate gate;
    private final PrincipalStore principals;
    private final EffectiveGrants grants;
    private final TreeWalk tree;
    private final MemoryBudget budget;

    private final Restrictions restrictions;

    ImpactFinder(
            Gate gate,
            PrincipalStore principals,
            EffectiveGrants grants,
            TreeWalk tree,
            MemoryBudget budget,
            Restrictions restrictions) {
        this.restrictions = restrictions;
        this.budget = budget;
        this.gate = gate;
        this.principals = principals;
        this.grants = grants;
        this.tree = tree;
    }

    /** Takes the changes in their order. Whoever may read an object's grants may read those of all that it holds. */
    public Impact of(Caller caller, List<GrantBatchService.Item> items) {
        Map<Address, Authorized> objects = new HashMap<>();
        items.forEach(item -> objects.computeIfAbsent(
                item.address(), address -> gate.require(caller, Operation.READ_GRANTS, address)));
        Map<UUID, List<Grant>> after =
                byObject(objects.values().stream().map(Authorized::id).collect(Collectors.toSet()));
        Map<UUID, TreePosition> roots = new HashMap<>();
        Set<UUID> holders = new HashSet<>();
        for (GrantBatchService.Item item : items) {
            Authorized object = requireNonNull(objects.get(item.address()));
            principals.byNameOrClientId(item.change().principal()).ifPresent(holder -> {
                if (simulate(
                        item.change(),
                        object.id(),
                        holder,
                        after.computeIfAbsent(object.id(), id -> new ArrayList<>()))) {
                    holders.add(holder.id());
                    roots.put(object.id(), object.position());
                }
            });
        }
        return compare(roots.values(), grants.populationOf(holders, Moment.PRESENT), after);
    }

    private Map<UUID, List<Grant>> byObject(Set<UUID> securableIds) {
        return grants.ofEveryone(securableIds, Moment.PRESENT).stream()
                .collect(Collectors.groupingBy(
                        Grant::securableId, HashMap::new, Collectors.toCollection(ArrayList::new)));
    }

    /** Applies a change to a list of an object's grants, and tells whether any privilege came or went. */
    private static boolean simulate(GrantChange change, UUID objectId, Principal holder, List<Grant> onObject) {
        boolean changed = !change.remove().isEmpty()
                && onObject.removeIf(grant -> grant.principalId().equals(holder.id())
                        && change.remove().contains(grant.privilege()));
        for (Privilege privilege : change.add()) {
            if (onObject.stream()
                    .noneMatch(grant -> grant.privilege() == privilege
                            && grant.principalId().equals(holder.id()))) {
                changed |= onObject.add(
                        new Grant(0, objectId, holder.id(), holder.name().toString(), privilege, null));
            }
        }
        return changed;
    }

    private Impact compare(Collection<TreePosition> roots, Population people, Map<UUID, List<Grant>> changed) {
        List<Effect> gains = new ArrayList<>();
        List<Effect> losses = new ArrayList<>();
        if (people.size() == 0) {
            return new Impact(gains, losses, false);
        }
        budget.reserve(people.size() * Population.BYTES_PER_PERSON);
        Iterator<TreePosition> objects = tree.from(roots, Moment.PRESENT, new byte[0], any -> true);
        long room = Math.min(MAX_OBJECTS, MAX_PAIRS / people.size());
        while (objects.hasNext() && room > 0) {
            List<TreePosition> batch = ImmutableList.copyOf(Iterators.limit(objects, OBJECTS_PER_BATCH));
            room -= batch.size();
            Map<UUID, List<Grant>> stored = byObject(
                    batch.stream().flatMap(object -> object.ids().stream()).collect(Collectors.toSet()));
            Restrictions.Snapshot inForce = restrictions.at(Moment.PRESENT);
            for (TreePosition object : batch) {
                Restrictions.OfTable policies = inForce.on(object.ids());
                Map<Population.Person, Population.Access> before =
                        people.accessTo(object, id -> stored.getOrDefault(id, List.of()), policies);
                Map<Population.Person, Population.Access> after = people.accessTo(
                        object, id -> changed.getOrDefault(id, stored.getOrDefault(id, List.of())), policies);
                addDifference(after, before, object.address(), gains);
                addDifference(before, after, object.address(), losses);
                if (gains.size() + losses.size() > MAX_EFFECTS) {
                    return new Impact(gains, losses, true);
                }
            }
        }
        return new Impact(gains, losses, objects.hasNext());
    }

    /** Seeing a catalog or a schema opens no data, and is left out. */
    private static void addDifference(
            Map<Population.Person, Population.Access> with,
            Map<Population.Person, Population.Access> without,
            Address object,
            List<Effect> effects) {
        with.forEach((person, access) -> {
            Population.Access other = without.get(person);
            access.actions().stream()
                    .filter(action -> other == null || !other.actions().contains(action))
                    .filter(action -> action != AccessType.READ || !TreeWalk.isContainer(object.kind()))
                    .forEach(action -> effects.add(new Effect(person.principal().name(), object, action)));
        });
    }
}
