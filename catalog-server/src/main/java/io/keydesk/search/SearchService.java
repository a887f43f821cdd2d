package io.keydesk.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import io.keydesk.acl.PrivilegeFilter;
import io.keydesk.authz.Caller;
import io.keydesk.authz.EffectiveGrants;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Operation;
import io.keydesk.core.Address;
import io.keydesk.core.Kind;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.core.PageSpace;
import io.keydesk.object.PageTokens;
import io.keydesk.request.MemoryBudget;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/**
 * Ranks what the index finds, and then lets the gate decide about each match, so that a page is full and holds nothing
 * hidden.
 */
@Service
public class SearchService {
    private static final int BATCH_SIZE = 500;
    private static final int MAX_CANDIDATES = 50_000;
    private static final int SCAN_GROWTH_FACTOR = 16;
    private static final long BYTES_PER_CANDIDATE = 500;

    /**
     * An object that a search found.
     *
     * @param matched where the best match lies: name, column, tag, comment or owner
     * @param columns the first few columns whose names hold one of the words, in lower case
     */
    public record Result(Address address, @Nullable String comment, String matched, List<String> columns) {}

    /**
     * A result's position in the order, which a page token also holds. Of two equal ranks, the shorter name is the
     * closer match.
     */
    private record SortKey(int rank, String name, UUID id) implements Comparable<SortKey> {
        private static final Comparator<SortKey> ORDER = Comparator.comparingInt(SortKey::rank)
                .thenComparing(SortKey::name, SignatureFile.NAME_ORDER)
                .thenComparing(SortKey::id);
        private static final SortKey BEFORE_FIRST = new SortKey(-1, "", new UUID(0, 0));

        static SortKey fromBytes(byte[] key) {
            if (key.length == 0) {
                return BEFORE_FIRST;
            }
            String[] parts = new String(key, UTF_8).split(" ", 3);
            return new SortKey(Integer.parseInt(parts[0]), parts[2], UUID.fromString(parts[1]));
        }

        byte[] toBytes() {
            return (rank + " " + id + " " + name).getBytes(UTF_8);
        }

        @Override
        public int compareTo(SortKey other) {
            return ORDER.compare(this, other);
        }
    }

    /**
     * A match that the caller may see. It keeps no object, since a page of objects could hold any amount of properties
     * and function bodies.
     */
    private record Match(SortKey sortKey, SearchIndex.Item item, Address address, SearchTerms.Hit hit) {}

    /** The objects of one kind under one parent, which share a filter. */
    private record Siblings(UUID parentId, Kind kind) {}

    /**
     * What a search needs to know about the parent of some siblings.
     *
     * @param filter empty if the caller sees all of the siblings
     */
    private record Parent(Address address, Optional<PrivilegeFilter> filter) {}

    private final SearchIndex index;
    private final Gate gate;
    private final ResultComments comments;
    private final PageTokens tokens;
    private final MemoryBudget budget;
    private final EffectiveGrants grants;

    SearchService(
            SearchIndex index,
            Gate gate,
            ResultComments comments,
            PageTokens tokens,
            MemoryBudget budget,
            EffectiveGrants grants) {
        this.index = index;
        this.gate = gate;
        this.comments = comments;
        this.tokens = tokens;
        this.budget = budget;
        this.grants = grants;
    }

    /**
     * Returns a page of the matching objects that the caller may see, the best first.
     *
     * @param schema limits the search to what lies in this schema; null searches everywhere
     */
    public Page<Result> find(Caller caller, String query, @Nullable Address schema, PageRequest request) {
        UUID parentId = schema == null
                ? null
                : gate.require(caller, Operation.GET, schema).target().id();
        SearchTerms terms = new SearchTerms(query);
        String listName = "search for " + terms;
        SortKey after = SortKey.fromBytes(tokens.position(request, listName));
        Map<Siblings, Optional<Parent>> parents = new HashMap<>();
        List<Match> found = new ArrayList<>();
        // Hidden objects can leave the page short. The index is then scanned again, for more candidates each time.
        for (int limit = request.size() + 1;
                found.size() <= request.size();
                limit = Math.min(SCAN_GROWTH_FACTOR * limit, MAX_CANDIDATES)) {
            NavigableMap<SortKey, SearchIndex.Item> best = bestCandidates(terms, parentId, after, limit);
            budget.reserve(best.size() * BYTES_PER_CANDIDATE);
            for (List<Map.Entry<SortKey, SearchIndex.Item>> batch : Iterables.partition(best.entrySet(), BATCH_SIZE)) {
                Set<UUID> likely = probablyVisible(
                        caller, terms, batch.stream().map(Map.Entry::getValue).toList(), parents);
                batch.stream()
                        .filter(candidate -> likely.contains(candidate.getKey().id()))
                        .flatMap(candidate -> confirm(caller, terms, candidate.getKey(), candidate.getValue()).stream())
                        .limit(request.size() + 1L - found.size())
                        .forEach(found::add);
                if (found.size() > request.size()) {
                    break;
                }
            }
            if (best.size() < limit) {
                break;
            }
            after = best.lastKey();
        }
        return describe(
                tokens.page(found, request, listName, last -> last.sortKey().toBytes()), terms, listName);
    }

    /**
     * Returns the best matches after a position, whether or not the caller may see them.
     *
     * @param parentId limits the matches to the children of this object; null allows all
     */
    private NavigableMap<SortKey, SearchIndex.Item> bestCandidates(
            SearchTerms terms, @Nullable UUID parentId, SortKey after, int limit) {
        TreeMap<SortKey, SearchIndex.Item> best = new TreeMap<>();
        index.search(terms, parentId, new SearchIndex.Collector() {
            @Override
            public boolean couldUse(int rank, String name) {
                return best.size() < limit
                        || new SortKey(rank, name, best.lastKey().id()).compareTo(best.lastKey()) <= 0;
            }

            @Override
            public void offer(SearchIndex.Item item) {
                int rank =
                        parentId == null || parentId.equals(item.parentId()) ? terms.rank(item) : SearchTerms.NO_MATCH;
                SortKey sortKey = new SortKey(rank, item.name(), item.id());
                if (rank != SearchTerms.NO_MATCH && sortKey.compareTo(after) > 0 && couldUse(rank, item.name())) {
                    best.put(sortKey, item);
                    if (best.size() > limit) {
                        best.pollLastEntry();
                    }
                }
            }
        });
        return best;
    }

    /**
     * Filters a batch as a list does, with one statement for each filter, so that hidden objects are never loaded. The
     * gate still confirms each object that is left.
     */
    private Set<UUID> probablyVisible(
            Caller caller, SearchTerms terms, List<SearchIndex.Item> batch, Map<Siblings, Optional<Parent>> parents) {
        Set<UUID> kept = new HashSet<>();
        Map<PrivilegeFilter, List<UUID>> undecided = new HashMap<>();
        for (SearchIndex.Item item : batch) {
            Parent parent = parents.computeIfAbsent(
                            new Siblings(item.parentId(), item.kind()), siblings -> parentOf(caller, siblings))
                    .orElse(null);
            if (parent == null || terms.confirm(item, parent.address()).isEmpty()) {
                continue;
            }
            if (parent.filter().isPresent()) {
                undecided
                        .computeIfAbsent(parent.filter().get(), filter -> new ArrayList<>())
                        .add(item.id());
            } else {
                kept.add(item.id());
            }
        }
        undecided.forEach((filter, ids) -> {
            if (!filter.anyOf().isEmpty()) {
                kept.addAll(grants.keptBy(filter, ids));
            }
        });
        return kept;
    }

    private Optional<Parent> parentOf(Caller caller, Siblings siblings) {
        return gate.lookUp(caller, siblings.parentId())
                .map(parent -> new Parent(parent.address(), parent.filterFor(Operation.GET, siblings.kind())));
    }

    private Optional<Match> confirm(Caller caller, SearchTerms terms, SortKey sortKey, SearchIndex.Item item) {
        return gate.lookUp(caller, item.id())
                .filter(object -> object.permits(Operation.GET))
                .flatMap(object -> terms.confirm(item, object.address().parent())
                        .map(hit -> new Match(sortKey, item, object.address(), hit)));
    }

    /** Adds the comments to the matches. Long comments end the page early. */
    private Page<Result> describe(Page<Match> page, SearchTerms terms, String listName) {
        List<Match> all = page.items();
        Function<SearchIndex.Item, Optional<String>> commentOf =
                comments.loaderFor(all.stream().map(Match::item).toList());
        PageSpace space = new PageSpace(PageSpace.ORDINARY_ITEM);
        List<Result> results = new ArrayList<>();
        for (Match match : all) {
            if (space.isFull()) {
                return new Page<>(
                        results,
                        tokens.after(all.get(results.size() - 1).sortKey().toBytes(), listName));
            }
            String comment = commentOf.apply(match.item()).orElse(null);
            space.add(comment == null ? 0 : comment.length());
            budget.reserve(space.memory());
            results.add(new Result(match.address(), comment, match.hit().field, terms.matchingColumns(match.item())));
        }
        return new Page<>(results, page.nextToken());
    }
}
