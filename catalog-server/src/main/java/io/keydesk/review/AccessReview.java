package io.keydesk.review;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import io.keydesk.acl.Grant;
import io.keydesk.audit.LastUseStore;
import io.keydesk.authz.AccessType;
import io.keydesk.authz.Caller;
import io.keydesk.authz.EffectiveGrants;
import io.keydesk.authz.Gate;
import io.keydesk.authz.GrantPath;
import io.keydesk.authz.Population;
import io.keydesk.authz.ReportGate;
import io.keydesk.authz.Restriction;
import io.keydesk.authz.Restrictions;
import io.keydesk.core.Address;
import io.keydesk.core.Failure;
import io.keydesk.core.Moment;
import io.keydesk.core.Name;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.identity.Principal;
import io.keydesk.identity.PrincipalStore;
import io.keydesk.object.NameHistory;
import io.keydesk.object.NameHistory.TreePosition;
import io.keydesk.object.PageTokens;
import io.keydesk.object.TreeWalk;
import io.keydesk.object.WalkPosition;
import io.keydesk.request.MemoryBudget;
import io.keydesk.tag.TagKey;
import io.keydesk.tag.TagReport;
import io.keydesk.tag.TagSet;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Lists every person and service that can reach what has a tag, or lies in a catalog, with the way in and the last use. */
@Service
public class AccessReview {
    private static final String LIST = "review";
    private static final int MAX_OBJECTS_PER_BATCH = 100;

    /** Each person may have used each object of a batch. */
    private static final int MAX_PAIRS_PER_BATCH = 100_000;

    private static final long BYTES_PER_PAIR = 160;

    /**
     * A part that is null does not filter.
     *
     * @param principal a group stands for its members
     */
    public record Filter(
            @Nullable TagKey tag,
            @Nullable String value,
            @Nullable Address within,
            @Nullable Name principal,
            @Nullable Duration unusedFor,
            @Nullable Instant changedSince,
            @Nullable Instant asOf) {
        public Filter {
            if (value != null && tag == null) {
                throw Failure.invalid("value needs tag.");
            }
            if (changedSince != null && asOf != null && changedSince.isAfter(asOf)) {
                throw Failure.invalid("changed_since must not be later than as_of.");
            }
        }
    }

    /** @param lastUsed when the principal last got a key for the object, or null if none is on record */
    public record Row(
            Principal principal,
            Address object,
            List<AccessType> actions,
            List<GrantPath> via,
            @Nullable Instant lastUsed,
            List<Restriction.PolicyRef> restrictedBy) {}

    private final Gate gate;
    private final ReportGate reportGate;
    private final TagReport tags;
    private final TreeWalk tree;
    private final NameHistory nameHistory;
    private final EffectiveGrants grants;
    private final PrincipalStore principals;
    private final LastUseStore uses;
    private final PageTokens tokens;
    private final MemoryBudget budget;
    private final Clock clock;
    private final Restrictions restrictions;

    AccessReview(
            Gate gate,
            ReportGate reportGate,
            TagReport tags,
            TreeWalk tree,
            NameHistory nameHistory,
            EffectiveGrants grants,
            PrincipalStore principals,
            LastUseStore uses,
            PageTokens tokens,
            MemoryBudget budget,
            Clock clock,
            Restrictions restrictions) {
        this.restrictions = restrictions;
        this.gate = gate;
        this.reportGate = reportGate;
        this.tags = tags;
        this.tree = tree;
        this.nameHistory = nameHistory;
        this.grants = grants;
        this.principals = principals;
        this.uses = uses;
        this.tokens = tokens;
        this.budget = budget;
        this.clock = clock;
    }

    public Page<Row> list(Caller caller, Filter filter, PageRequest request) {
        List<Row> found = ImmutableList.copyOf(Iterators.limit(rows(caller, filter, request), request.size() + 1));
        return tokens.page(found, request, LIST, last -> positionOf(last).encode());
    }

    /** Gives all rows from the start of a page on, by object and then by principal. They are worked out as they are read. */
    public Iterator<Row> rows(Caller caller, Filter filter, PageRequest start) {
        WalkPosition after = WalkPosition.decode(tokens.position(start, LIST));
        TreePosition container =
                reportGate.scope(caller, filter.within(), filter.asOf()).orElse(null);
        if (filter.tag() != null) {
            tags.checkIsKnown(caller, filter.tag());
        }
        UUID principalId = filter.principal() == null
                ? Principal.EVERYONE
                : principals
                        .lastCalled(filter.principal(), Moment.of(filter.asOf()))
                        .id();
        Snapshot now = new Snapshot(filter, principalId, container, Moment.of(filter.asOf()));
        Snapshot earlier = filter.changedSince() == null
                ? null
                : new Snapshot(filter, principalId, container, Moment.of(filter.changedSince()));
        int people = now.population.size();
        int batchSize = Math.max(1, Math.min(MAX_OBJECTS_PER_BATCH, MAX_PAIRS_PER_BATCH / Math.max(1, people)));
        budget.reserve(people * (batchSize * BYTES_PER_PAIR + (earlier == null ? 1 : 2) * Population.BYTES_PER_PERSON));
        Collection<TreePosition> roots = now.tagged != null
                ? now.tagged.rootsIn(container, nameHistory, now.moment)
                : container != null
                        ? List.of(container)
                        : tree.catalogs(gate.metastore(caller).id(), now.moment);
        Iterator<TreePosition> objects =
                Iterators.filter(tree.from(roots, now.moment, after.object(), any -> true), now::covers);
        Iterator<Row> rows = Iterators.concat(Iterators.transform(
                Iterators.partition(objects, batchSize), batch -> rowsOf(batch, filter, now, earlier)));
        return start.token() == null ? rows : Iterators.filter(rows, row -> after.isBefore(positionOf(row)));
    }

    private static WalkPosition positionOf(Row row) {
        return new WalkPosition(
                TreeWalk.keyOf(row.object()), row.principal().name().key());
    }

    private Iterator<Row> rowsOf(List<TreePosition> batch, Filter filter, Snapshot now, @Nullable Snapshot earlier) {
        List<UUID> ids = batch.stream().map(TreePosition::id).toList();
        Function<UUID, List<Grant>> grantsNow = now.grantsAround(batch);
        Function<UUID, Map<UUID, Population.Access>> before =
                earlier == null ? id -> Map.of() : earlier.accessByPerson(ids);
        Map<LastUseStore.Use, Instant> lastUses = uses.of(ids, now.moment);
        Instant unusedSince = filter.unusedFor() == null
                ? Instant.MAX
                : now.moment.instant(clock).minus(filter.unusedFor());
        return Iterators.concat(Iterators.transform(batch.iterator(), object -> {
            Map<UUID, Population.Access> formerly = before.apply(object.id());
            List<Row> rows = new ArrayList<>();
            now.population
                    .accessTo(object, grantsNow, now.policies.on(object.ids()))
                    .forEach((person, access) -> {
                        UUID id = person.principal().id();
                        Instant used = lastUses.get(new LastUseStore.Use(object.id(), id));
                        if ((used == null || used.isBefore(unusedSince)) && !access.equals(formerly.get(id))) {
                            rows.add(new Row(
                                    person.principal(),
                                    object.address(),
                                    access.actions(),
                                    now.population.via(person, access, object),
                                    used,
                                    access.restrictedBy()));
                        }
                    });
            return rows.iterator();
        }));
    }

    /** The people, tags and grants of one moment. */
    private final class Snapshot {
        final Moment moment;
        final Population population;
        final Restrictions.Snapshot policies;

        /** This is null unless the review is by a tag. */
        final @Nullable TagSet tagged;

        /** Each batch has the same catalog, whose grants may be many. */
        private Map<UUID, List<Grant>> onContainers = Map.of();

        Snapshot(Filter filter, UUID principalId, @Nullable TreePosition container, Moment moment) {
            this.moment = moment;
            this.policies = restrictions.at(moment);
            this.population = grants.populationOf(Set.of(principalId), moment);
            this.tagged = filter.tag() == null ? null : tags.matching(filter.tag(), filter.value(), container, moment);
        }

        boolean covers(TreePosition object) {
            return object.existed()
                    && !TreeWalk.isContainer(object.address().kind())
                    && (tagged == null || !tagged.on(object).isEmpty());
        }

        Function<UUID, List<Grant>> grantsAround(Collection<TreePosition> objects) {
            Set<UUID> wanted =
                    objects.stream().flatMap(object -> object.ids().stream()).collect(Collectors.toSet());
            Map<UUID, List<Grant>> found = new HashMap<>(Maps.filterKeys(onContainers, wanted::contains));
            wanted.removeAll(found.keySet());
            wanted.forEach(id -> found.put(id, new ArrayList<>()));
            grants.ofEveryone(wanted, moment)
                    .forEach(grant ->
                            requireNonNull(found.get(grant.securableId())).add(grant));
            onContainers = found;
            return id -> found.getOrDefault(id, List.of());
        }

        /** An object that this moment's review would have left out has no access here, so that all of its rows count as new. */
        Function<UUID, Map<UUID, Population.Access>> accessByPerson(List<UUID> objectIds) {
            Map<UUID, TreePosition> objects = Maps.filterValues(nameHistory.place(objectIds, moment), this::covers);
            Function<UUID, List<Grant>> grantsOn = grantsAround(objects.values());
            return id -> Optional.ofNullable(objects.get(id)).stream()
                    .flatMap(object ->
                            population.accessTo(object, grantsOn, policies.on(object.ids())).entrySet().stream())
                    .collect(
                            Collectors.toMap(entry -> entry.getKey().principal().id(), Map.Entry::getValue));
        }
    }
}
