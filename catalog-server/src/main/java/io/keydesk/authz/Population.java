package io.keydesk.authz;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.keydesk.acl.Grant;
import io.keydesk.core.Kind;
import io.keydesk.core.Privilege;
import io.keydesk.identity.Membership;
import io.keydesk.identity.Principal;
import io.keydesk.object.NameHistory.TreePosition;
import io.keydesk.object.TreeWalk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;

/**
 * Some active users and services with all of their groups, as they were at a moment. It asks the policy what each of them can do to
 * an object, for reports about many people and many objects.
 */
public final class Population {
    public static final long BYTES_PER_PERSON = 3000;

    /** @param paths leads to the person itself and to each of its groups */
    public record Person(Principal principal, Map<UUID, List<Membership>> paths) {}

    /** What a person can do to one object, and the grants that give it. */
    public record Access(List<AccessType> actions, List<Grant> via, List<Restriction.PolicyRef> restrictedBy) {
        /** Returns what is left of this access under these policies. A restricted caller cannot write. */
        Access under(List<Restriction.PolicyRef> policies) {
            return policies.isEmpty()
                    ? this
                    : new Access(
                            actions.stream()
                                    .filter(action -> action.isLeftBy(policies))
                                    .toList(),
                            via,
                            policies);
        }
    }

    private final GroupGraph groups;

    /** These are in the order of their names. */
    private final List<Person> people;

    private final ListMultimap<UUID, Integer> indexesByIdentity = ArrayListMultimap.create();

    Population(Set<UUID> ids, GroupGraph groups) {
        this.groups = groups;
        this.people = ids.stream()
                .filter(groups::isActive)
                .map(id -> new Person(groups.principal(id), groups.membershipPaths(id)))
                .sorted(Comparator.comparing(person -> person.principal().name().key(), Arrays::compareUnsigned))
                .toList();
        for (int index = 0; index < people.size(); index++) {
            for (UUID identity : people.get(index).paths().keySet()) {
                indexesByIdentity.put(identity, index);
            }
        }
    }

    public int size() {
        return people.size();
    }

    /**
     * Returns those who can do something to the object, in the order of their names.
     *
     * @param grantsOn gives everyone's grants on the object, or on one of its ancestors
     */
    public Map<Person, Access> accessTo(
            TreePosition object, Function<UUID, List<Grant>> grantsOn, Restrictions.OfTable policies) {
        Map<UUID, List<Grant>> byHolder = new HashMap<>();
        BitSet candidates = new BitSet();
        for (UUID level : object.ids()) {
            for (Grant grant : grantsOn.apply(level)) {
                byHolder.computeIfAbsent(grant.principalId(), holder -> new ArrayList<>())
                        .add(grant);
                // Everyone may hold the USE privileges, and by themselves they give nothing on what lies in a schema.
                if (TreeWalk.isContainer(object.address().kind())
                        || (grant.privilege() != Privilege.USE_CATALOG && grant.privilege() != Privilege.USE_SCHEMA)) {
                    indexesByIdentity.get(grant.principalId()).forEach(candidates::set);
                }
            }
        }
        Map<List<UUID>, Access> byHolders = new HashMap<>();
        Map<Person, Access> found = new LinkedHashMap<>();
        candidates.stream().mapToObj(people::get).forEach(person -> {
            List<UUID> holders = new ArrayList<>(person.paths().keySet());
            holders.retainAll(byHolder.keySet());
            Access access = byHolders
                    .computeIfAbsent(
                            holders,
                            first -> decide(
                                    object,
                                    holders.stream()
                                            .flatMap(id -> requireNonNull(byHolder.get(id)).stream())
                                            .toList()))
                    .under(policies.restricting(
                            person.principal().name(), person.paths().keySet()));
            if (!access.actions().isEmpty()) {
                found.put(person, access);
            }
        });
        return found;
    }

    private static Access decide(TreePosition object, List<Grant> held) {
        Kind kind = object.address().kind();
        List<AccessType> actions = new ArrayList<>();
        Set<Grant> via = new TreeSet<>(Comparator.comparing(Grant::id));
        for (AccessType action : AccessType.values()) {
            if (Policy.requirementFor(action.on(kind), kind).evaluate(EffectivePrivileges.of(object.ids(), held))
                    instanceof Decision.Allowed) {
                actions.add(action);
                via.addAll(ExplainedDecision.of(action.on(kind), kind, object.ids(), held)
                        .via());
            }
        }
        return new Access(List.copyOf(actions), List.copyOf(via), List.of());
    }

    /** Shows how the grants behind an access reach the person. */
    public List<GrantPath> via(Person person, Access access, TreePosition object) {
        return groups.via(
                access.via(),
                person.paths(),
                id -> object.address().upTo(object.ids().indexOf(id)));
    }
}
