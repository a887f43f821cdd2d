package io.keydesk.tag;

import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Operation;
import io.keydesk.authz.ReportGate;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Moment;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.object.NameHistory;
import io.keydesk.object.NameHistory.TreePosition;
import io.keydesk.object.PageTokens;
import io.keydesk.object.TreeWalk;
import io.keydesk.object.WalkPosition;
import java.time.Instant;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Finds what has a tag, or inherits it. */
@Service
public class TagReport {
    private static final String LIST = "tagged";

    /** A part that is null does not filter. A past moment needs the right to read grants. */
    public record Filter(
            @Nullable TagKey key,
            @Nullable String value,
            @Nullable Address within,
            boolean inherited,
            @Nullable Instant asOf) {}

    /** @param inheritedFrom null if the tag stands on the object itself, or on one of its columns */
    public record Item(Address object, Tag tag, @Nullable Address inheritedFrom) {}

    private final Gate gate;
    private final ReportGate reportGate;
    private final TagStore store;
    private final TagService tags;
    private final NameHistory nameHistory;
    private final TreeWalk tree;
    private final PageTokens tokens;

    TagReport(
            Gate gate,
            ReportGate reportGate,
            TagStore store,
            TagService tags,
            NameHistory nameHistory,
            TreeWalk tree,
            PageTokens tokens) {
        this.gate = gate;
        this.reportGate = reportGate;
        this.store = store;
        this.tags = tags;
        this.nameHistory = nameHistory;
        this.tree = tree;
        this.tokens = tokens;
    }

    /** Returns the tags with this key and value, for a report that checks its caller's rights itself. */
    public TagSet matching(
            @Nullable TagKey key, @Nullable String value, @Nullable TreePosition container, Moment moment) {
        return new TagSet(store.across(key, container, moment), value);
    }

    /** Refuses a key that was never used, because an empty report would look like good news. Only an auditor may learn that. */
    public void checkIsKnown(Caller caller, TagKey key) {
        if (gate.metastore(caller).permits(Operation.READ_GRANTS) && !store.wasEverUsed(key)) {
            throw new Failure(
                    ErrorCode.NOT_FOUND, "Nothing has ever had the tag " + Failure.quote(key.spelling()) + ".");
        }
    }

    public Page<Item> list(Caller caller, Filter filter, PageRequest request) {
        WalkPosition after = WalkPosition.decode(tokens.position(request, LIST));
        Moment moment = Moment.of(filter.asOf());
        Address within = filter.within();
        boolean seesAll = filter.asOf() != null || gate.metastore(caller).permits(Operation.READ_GRANTS);
        TreePosition container = seesAll
                ? reportGate.scope(caller, within, filter.asOf()).orElse(null)
                : within == null ? null : visibleContainer(caller, within);
        TagSet found = matching(filter.key(), filter.value(), container, moment);
        List<TreePosition> roots = found.rootsIn(container, nameHistory, moment);
        Iterator<TreePosition> objects = tree.from(
                roots,
                moment,
                after.object(),
                object -> seesAll
                        || gate.lookUp(caller, object.id())
                                .filter(resolved -> resolved.permits(Operation.READ_TAGS))
                                .isPresent());
        List<Item> items = Streams.stream(objects)
                .flatMap(object -> itemsOf(object, found, filter))
                .filter(item -> after.isBefore(positionOf(item)))
                .limit(request.size() + 1L)
                .toList();
        return tokens.page(items, request, LIST, last -> positionOf(last).encode());
    }

    private TreePosition visibleContainer(Caller caller, Address within) {
        return gate.require(caller, Operation.READ_TAGS, within).position();
    }

    private Stream<Item> itemsOf(TreePosition object, TagSet found, Filter filter) {
        List<Tag> applying = found.on(object).stream()
                .filter(tag -> filter.inherited() || tag.securableId().equals(object.id()))
                .toList();
        return (filter.asOf() == null ? tags.withCurrentNames(applying) : applying)
                .stream()
                        .sorted(Comparator.comparing(Tag::id))
                        .map(tag -> new Item(
                                object.address(),
                                tag,
                                tag.securableId().equals(object.id())
                                        ? null
                                        : object.address().upTo(object.ids().indexOf(tag.securableId()))));
    }

    private static WalkPosition positionOf(Item item) {
        return new WalkPosition(
                TreeWalk.keyOf(item.object()), Longs.toByteArray(item.tag().id()));
    }
}
