package io.keydesk.tag;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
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
import io.keydesk.core.Moment;
import io.keydesk.core.Name;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.grant.GrantBatchService;
import io.keydesk.lineage.ColumnIds;
import io.keydesk.lineage.EdgeDetails;
import io.keydesk.object.PageTokens;
import io.keydesk.table.column.Column;
import io.keydesk.table.column.PlainTypes;
import io.keydesk.table.state.TableStateStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;

/** Reads and changes the tags that stand directly on one object or column. */
@Service
public class TagService {
    private static final int MAX_TAGS = 50;
    private static final int MAX_COLUMN_TAGS = 1000;

    /** Says what a change does, and what it expects to find. */
    public enum Mode {
        CREATE,
        UPDATE,
        SET,
        REMOVE
    }

    /** @param value null or empty for a tag without one */
    public record Edit(
            TagTarget target, TagKey key, @Nullable String value, Mode mode) {
        public Edit {
            value = Tag.checkValue(value);
        }
    }

    /** @param from the object that has the tag, which is the one asked about or a container of it */
    public record Applied(Tag tag, Address from) {}

    private final Gate gate;
    private final Governance governance;
    private final TagStore store;
    private final TableStateStore states;
    private final PageTokens tokens;
    private final ApplicationEventPublisher events;
    private final List<TagRule> rules;

    TagService(
            Gate gate,
            Governance governance,
            TagStore store,
            TableStateStore states,
            PageTokens tokens,
            ApplicationEventPublisher events,
            List<TagRule> rules) {
        this.rules = rules;
        this.gate = gate;
        this.governance = governance;
        this.store = store;
        this.states = states;
        this.tokens = tokens;
        this.events = events;
    }

    /** Lists the tags in the order of their keys. */
    public Page<Tag> list(Caller caller, TagTarget target, PageRequest request) {
        String list = "tags on " + Name.fold(target.phrase());
        String after = new String(tokens.position(request, list), UTF_8);
        List<Tag> found = read(caller, target).stream()
                .filter(tag -> tag.key().folded().compareTo(after) > 0)
                .sorted(Comparator.comparing(tag -> tag.key().folded()))
                .toList();
        return tokens.page(found, request, list, tag -> tag.key().folded().getBytes(UTF_8));
    }

    public Tag get(Caller caller, TagTarget target, TagKey key) {
        return read(caller, target).stream()
                .filter(tag -> tag.key().equals(key))
                .findFirst()
                .orElseThrow(() -> notFound(target, key));
    }

    private List<Tag> read(Caller caller, TagTarget target) {
        Authorized object = gate.require(caller, Operation.READ_TAGS, target.object());
        Tagged tagged = new Tagged(object);
        List<Tag> found =
                tagged.tags.stream().filter(tag -> tag.isOn(target.column())).toList();
        if (found.isEmpty()) {
            var unused = tagged.columnOf(target);
        }
        return found;
    }

    /** Returns the tags of an object and of its columns, and then those that it inherits. */
    public List<Applied> applying(Caller caller, Address address) {
        Authorized object = gate.require(caller, Operation.READ_TAGS, address);
        return TagSet.applying(object.chainIds(), this::tagsOf).stream()
                .map(tag ->
                        new Applied(tag, object.address().upTo(object.chainIds().indexOf(tag.securableId()))))
                .toList();
    }

    /** Returns the tags of an object and of its columns, which have their present names. */
    List<Tag> tagsOf(UUID securableId) {
        return withCurrentNames(store.on(securableId, Moment.PRESENT));
    }

    /** @param tags those on columns must all be of one table */
    List<Tag> withCurrentNames(List<Tag> tags) {
        return tags.stream()
                .filter(tag -> tag.column() != null)
                .findFirst()
                .map(first -> new ColumnIds(states.of(first.securableId()).columns()))
                .map(columns ->
                        tags.stream().map(tag -> tag.withCurrentName(columns)).toList())
                .orElse(tags);
    }

    /** Makes one change, and returns the tag as it is afterwards, or as it was before its removal. */
    public Tag apply(Caller caller, Edit edit) {
        return governance.change(caller, Operation.APPLY_TAG, edit.target().object(), change -> {
            Tagged object = new Tagged(change.authorized());
            Tag tag = object.write(change, edit);
            object.announce();
            return tag;
        });
    }

    /** Makes all of the changes or none. */
    public void applyAll(Caller caller, List<Edit> edits) {
        checkNotEmpty(edits);
        Function<Edit, Authorized> authorize =
                edit -> gate.require(caller, Operation.APPLY_TAG, edit.target().object());
        governance.change(
                ChangeSize.unshared(edits.size()),
                () -> GrantBatchService.mapItems(edits, authorize).get(0),
                change -> {
                    Map<Address, Tagged> objects = new HashMap<>();
                    List<Tag> written = GrantBatchService.mapItems(
                            edits,
                            edit -> objects.computeIfAbsent(
                                            edit.target().object(), first -> new Tagged(authorize.apply(edit)))
                                    .write(change, edit));
                    objects.values().forEach(Tagged::announce);
                    return written;
                });
    }

    /**
     * Checks each change against the catalog as it is, and changes nothing. Whoever may read the tags may try a change of them.
     *
     * @return for each change whether the caller has the right to make it
     */
    public List<Boolean> dryRun(Caller caller, List<Edit> edits) {
        checkNotEmpty(edits);
        Map<Address, Tagged> objects = new HashMap<>();
        return GrantBatchService.mapItems(edits, edit -> {
            Tagged tagged = objects.computeIfAbsent(
                    edit.target().object(), address -> new Tagged(gate.require(caller, Operation.READ_TAGS, address)));
            tagged.check(edit);
            return tagged.object.permits(Operation.APPLY_TAG);
        });
    }

    private static void checkNotEmpty(List<Edit> edits) {
        if (edits.isEmpty()) {
            throw Failure.invalid("changes must not be empty.");
        }
    }

    private static boolean isAbout(Edit edit, Tag tag) {
        return tag.isOn(edit.target().column()) && tag.key().equals(edit.key());
    }

    /** One object with its tags and its columns, which are read once however many changes a batch has for it. */
    private final class Tagged {
        final Authorized object;
        final List<Tag> tags;
        private final Supplier<List<Column>> allColumns;
        private final Supplier<ColumnIds> columns;

        Tagged(Authorized object) {
            this.object = object;
            this.tags = new ArrayList<>(tagsOf(object.id()));
            this.allColumns = Suppliers.memoize(() -> states.of(object.id()).columns());
            this.columns = Suppliers.memoize(() -> new ColumnIds(allColumns.get()));
        }

        void check(Edit edit) {
            TagTarget target = edit.target();
            boolean exists = tags.stream().anyMatch(tag -> isAbout(edit, tag));
            if (exists && edit.mode() == Mode.CREATE) {
                throw new Failure(
                        ErrorCode.ALREADY_EXISTS,
                        "The " + target.phrase() + " has the tag "
                                + Failure.quote(edit.key().spelling()) + " already.");
            }
            if (!exists && (edit.mode() == Mode.UPDATE || edit.mode() == Mode.REMOVE)) {
                throw notFound(target, edit.key());
            }
            if (edit.mode() != Mode.REMOVE) {
                var unused = columnOf(target);
            }
            if (!exists
                    && tags.stream().filter(tag -> tag.isOn(target.column())).count() >= MAX_TAGS) {
                throw Failure.invalid("The " + target.phrase() + " has the limit of 50 tags.");
            }
            if (!exists
                    && target.column() != null
                    && tags.stream().filter(tag -> tag.column() != null).count() >= MAX_COLUMN_TAGS) {
                throw Failure.invalid("The columns of " + target.object().phrase() + " have the limit of 1,000 tags.");
            }
        }

        /** Returns the tag as it is afterwards, or as it was before its removal. */
        Tag write(Change change, Edit edit) {
            check(edit);
            List<Tag> before = tags.stream().filter(tag -> isAbout(edit, tag)).toList();
            Map<String, Object> details = new HashMap<>(Map.of("tag", edit.key().spelling()));
            before.forEach(tag -> {
                if (edit.mode() == Mode.REMOVE || !tag.value().equals(edit.value())) {
                    rules.forEach(rule -> rule.checkMayEnd(object, tag));
                }
                store.end(change, tag);
                tags.remove(tag);
                details.put("former_value", tag.value());
            });
            if (edit.mode() == Mode.REMOVE) {
                details.put("removed", true);
            } else {
                String value = requireNonNull(edit.value());
                tags.add(store.add(
                        change, object.id(), columnOf(edit.target()), typeOf(edit.target()), edit.key(), value));
                details.put("value", value);
            }
            if (edit.target().column() != null) {
                details.put("column", edit.target().column());
            }
            change.record(object.subject(), details);
            return edit.mode() == Mode.REMOVE ? before.get(0) : tags.get(tags.size() - 1);
        }

        /** Returns null if the target is the object itself. */
        private @Nullable String typeOf(TagTarget target) {
            EdgeDetails.ColumnRef ref = columnOf(target);
            return ref == null
                    ? null
                    : allColumns.get().stream()
                            .filter(column -> column.name().equals(ref.name()))
                            .findFirst()
                            .map(PlainTypes::textOf)
                            .orElseThrow();
        }

        void announce() {
            events.publishEvent(new TagsChanged(object.id(), List.copyOf(tags)));
        }

        /** Returns null if the target is the object itself, and fails if the table has no such column. */
        EdgeDetails.@Nullable ColumnRef columnOf(TagTarget target) {
            String name = target.column();
            return name == null
                    ? null
                    : columns.get()
                            .find(name)
                            .orElseThrow(() -> new Failure(
                                    ErrorCode.NOT_FOUND,
                                    "The " + object.address().phrase() + " has no column " + Failure.quote(name)
                                            + "."));
        }
    }

    private static Failure notFound(TagTarget target, TagKey key) {
        return new Failure(
                ErrorCode.NOT_FOUND, "The " + target.phrase() + " has no tag " + Failure.quote(key.spelling()) + ".");
    }
}
