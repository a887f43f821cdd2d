package io.keydesk.policy;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.keydesk.authz.Restriction;
import io.keydesk.authz.Restrictions;
import io.keydesk.core.Kind;
import io.keydesk.core.Moment;
import io.keydesk.core.Name;
import io.keydesk.identity.MembershipStore;
import io.keydesk.object.DroppedObjects;
import io.keydesk.object.Securable;
import io.keydesk.object.SecurableStore;
import io.keydesk.policy.filter.Reader;
import io.keydesk.tag.Tag;
import io.keydesk.tag.TagStore;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Finds the policies that reach a table, and resolves them for a reader. It checks no privileges. */
@Component
public class PolicyResolver implements Restrictions {
    private final PolicyStore store;
    private final TagStore tags;
    private final MembershipStore memberships;
    private final SecurableStore securables;
    private final DroppedObjects dropped;
    private final CopyViews views;

    PolicyResolver(
            PolicyStore store,
            TagStore tags,
            MembershipStore memberships,
            SecurableStore securables,
            DroppedObjects dropped,
            CopyViews views) {
        this.store = store;
        this.tags = tags;
        this.memberships = memberships;
        this.securables = securables;
        this.dropped = dropped;
        this.views = views;
    }

    @Override
    public Optional<Restriction> on(List<Securable> chain, UUID principalId, Name name, Set<UUID> identities) {
        return reaching(chain).flatMap(policies -> resolve(chain, policies, reader(principalId, name, identities)));
    }

    /** Resolves the policies that a table has now for a reader of earlier. It is empty if they would not restrict that reader. */
    public Optional<ResolvedPolicies> resolveAgain(List<Securable> chain, Reader reader) {
        return reaching(chain).flatMap(policies -> resolve(chain, policies, reader));
    }

    private Optional<ResolvedPolicies> resolve(List<Securable> chain, TablePolicies policies, Reader reader) {
        List<TablePolicies.Demand> demands = policies.demandsOn(reader);
        return demands.isEmpty()
                ? Optional.empty()
                : Optional.of(new ResolvedPolicies(policies, reader, demands, () -> views.of(chain, demands)));
    }

    Reader reader(UUID principalId, Name name, Set<UUID> identities) {
        Set<UUID> lastClaimed = memberships.claimedGroupsOf(principalId);
        return new Reader(
                name,
                identities,
                identities.containsAll(lastClaimed)
                        ? identities
                        : Sets.union(identities, memberships.identities(principalId, lastClaimed)));
    }

    /** Returns empty if no policy stands on the table or above it. A view has no files, so no policy reaches it. */
    Optional<TablePolicies> reaching(List<Securable> chain) {
        if (!chain.get(chain.size() - 1).details().holdsData()) {
            return Optional.empty();
        }
        List<UUID> ids = Lists.transform(chain, Securable::id);
        List<DataPolicy> onChain = store.on(ids);
        return onChain.isEmpty()
                ? Optional.empty()
                : Optional.of(new TablePolicies(ids, onChain, memoized(tags::cachedOn)));
    }

    /** Returns the metastore, then each level down to a table. It is empty if the table has been dropped. */
    public Optional<List<Securable>> chainTo(UUID tableId) {
        return securables
                .byId(tableId)
                .map(securables::chainTo)
                .filter(chain -> chain.get(0).parentId() == null);
    }

    @Override
    public Set<UUID> objectsWithPolicies() {
        return store.holders();
    }

    @Override
    public Snapshot at(Moment moment) {
        Set<UUID> holders = moment instanceof Moment.Present ? store.holders() : store.holdersAt(moment);
        Function<UUID, List<DataPolicy>> policiesOf = memoized(id -> store.at(id, moment));
        Function<UUID, List<Tag>> tagsOf = memoized(id -> tags.on(id, moment));
        return chain -> {
            List<DataPolicy> onChain = chain.stream()
                    .filter(holders::contains)
                    .flatMap(id -> policiesOf.apply(id).stream())
                    .toList();
            if (onChain.isEmpty()
                    || dropped.object(chain.get(chain.size() - 1))
                            .filter(object -> object.kind() == Kind.TABLE
                                    && object.details().holdsData())
                            .isEmpty()) {
                return OfTable.NONE;
            }
            TablePolicies policies = new TablePolicies(chain, onChain, tagsOf);
            return (name, identities) -> policies.demandsOn(new Reader(name, identities, identities)).stream()
                    .map(demand -> policies.refTo(demand.policy()))
                    .toList();
        };
    }

    /** Keeps the last few answers. A walk asks again and again about a table's containers, and only briefly about each table. */
    static <V> Function<UUID, V> memoized(Function<UUID, V> read) {
        Map<UUID, V> recent = new LinkedHashMap<>(8, 1, /* accessOrder= */ true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<UUID, V> eldest) {
                return size() > 6;
            }
        };
        return id -> recent.computeIfAbsent(id, read);
    }
}
