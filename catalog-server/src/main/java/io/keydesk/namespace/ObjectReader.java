package io.keydesk.namespace;

import io.keydesk.acl.Grant;
import io.keydesk.acl.GrantStore;
import io.keydesk.acl.PrivilegeFilter;
import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Operation;
import io.keydesk.authz.Resolved;
import io.keydesk.core.Address;
import io.keydesk.core.Kind;
import io.keydesk.core.Name;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.core.PageSpace;
import io.keydesk.object.ChildStore;
import io.keydesk.object.PageTokens;
import io.keydesk.object.Securable;
import io.keydesk.request.MemoryBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.springframework.stereotype.Service;

/** Gets and lists objects of any kind. */
@Service
public class ObjectReader {
    static final int BATCH_SIZE = 500;

    private final Gate gate;
    private final ChildStore children;
    private final GrantStore grants;
    private final PageTokens tokens;
    private final MemoryBudget budget;
    private final List<ObjectRedactor> redactors;

    ObjectReader(
            Gate gate,
            ChildStore children,
            GrantStore grants,
            PageTokens tokens,
            MemoryBudget budget,
            List<ObjectRedactor> redactors) {
        this.gate = gate;
        this.children = children;
        this.grants = grants;
        this.tokens = tokens;
        this.budget = budget;
        this.redactors = redactors;
    }

    public ObjectEntry get(Caller caller, Address address) {
        Authorized found = gate.require(caller, Operation.GET, address);
        return entry(redacted(caller, found.target()), found.address());
    }

    /** Lists the children that {@link #get} would return to this caller, in name order. Large ones end the page early. */
    public Page<ObjectEntry> list(Caller caller, Address parent, Kind kind, PageRequest request) {
        return load(caller, pageOfChildren(caller, parent, kind, request), listName(parent, kind), ListedObject::key);
    }

    /** Lists only the names of those children, so the page never ends early. */
    public Page<Address> addresses(Caller caller, Address parent, Kind kind, PageRequest request) {
        return pageOfChildren(caller, parent, kind, request).map(ListedObject::address);
    }

    /** Returns the token that continues a {@link #list} after this child. */
    public String tokenAfter(Address parent, ObjectEntry child) {
        return tokens.after(
                child.securable().name().key(), listName(parent, child.address().kind()));
    }

    /**
     * Lists the children that a filter keeps. The filter is given a batch at a time, so this suits only kinds with short details.
     *
     * @param filterName keeps the page tokens of this list from fitting any other
     */
    public Page<ObjectEntry> list(
            Caller caller,
            Address parent,
            Kind kind,
            String filterName,
            UnaryOperator<List<ObjectEntry>> filter,
            PageRequest request) {
        String list = filterName + " in " + Name.fold(parent.toString());
        byte[] after = tokens.position(request, list);
        List<ObjectEntry> found = new ArrayList<>();
        List<ListedObject> batch;
        do {
            batch = children(caller, parent, kind, after, BATCH_SIZE);
            found.addAll(filter.apply(entries(caller, batch)));
            if (!batch.isEmpty()) {
                after = batch.get(batch.size() - 1).key();
            }
        } while (batch.size() == BATCH_SIZE && found.size() <= request.size());
        return tokens.page(
                found, request, list, child -> child.securable().name().key());
    }

    private Page<ListedObject> pageOfChildren(Caller caller, Address parent, Kind kind, PageRequest request) {
        String list = listName(parent, kind);
        List<ListedObject> found = children(caller, parent, kind, tokens.position(request, list), request.size() + 1);
        return tokens.page(found, request, list, ListedObject::key);
    }

    private static String listName(Address parent, Kind kind) {
        return kind + " in " + Name.fold(parent.toString());
    }

    /**
     * Returns the children that the caller may see, in name order.
     *
     * @param after the key of the name to continue after, or empty to start with the first
     */
    List<ListedObject> children(Caller caller, Address parent, Kind kind, byte[] after, int limit) {
        Resolved found = gate.lookUp(caller, parent).orElse(null);
        if (found == null) {
            return List.of();
        }
        // The filter is null if the caller may see every child.
        PrivilegeFilter filter = found.filterFor(Operation.GET, kind).orElse(null);
        Address address = found.address();
        return children.of(found.id(), kind, filter, after, limit).stream()
                .map(child -> new ListedObject(child, address.child(kind, child.name())))
                .toList();
    }

    /** Loads as many of a page's objects as fit. The rest go to the next page. */
    Page<ObjectEntry> load(Caller caller, Page<ListedObject> page, String list, Function<ListedObject, byte[]> keyOf) {
        List<ListedObject> all = page.items();
        PageSpace space = new PageSpace(PageSpace.ORDINARY_ITEM);
        int fitting = 0;
        while (fitting < all.size() && !space.isFull()) {
            space.add(all.get(fitting).child().size());
            fitting++;
        }
        budget.reserve(space.memory());
        return new Page<>(
                entries(caller, all.subList(0, fitting)),
                fitting == all.size() ? page.nextToken() : tokens.after(keyOf.apply(all.get(fitting - 1)), list));
    }

    private List<ObjectEntry> entries(Caller caller, List<ListedObject> listed) {
        Map<UUID, String> owners = owners(listed.stream().map(ListedObject::id).toList());
        List<ObjectEntry> entries = new ArrayList<>(listed.size());
        UnaryOperator<Securable> view = gate.viewOf(caller);
        for (ListedObject child : listed) {
            children.load(child.child())
                    .map(object -> new ObjectEntry(
                            redacted(caller, view.apply(object)), child.address(), owners.get(child.id())))
                    .ifPresent(entries::add);
        }
        return entries;
    }

    ObjectEntry entry(Securable securable, Address address) {
        return new ObjectEntry(
                securable, address, owners(List.of(securable.id())).get(securable.id()));
    }

    private Map<UUID, String> owners(List<UUID> ids) {
        return grants.ownerships(ids).stream()
                .collect(Collectors.toMap(Grant::securableId, Grant::principal, (first, other) -> first));
    }

    /** Returns the object without what any capability hides from this caller. */
    public Securable shownTo(Caller caller, Securable object) {
        return redacted(caller, gate.viewOf(caller).apply(object));
    }

    private Securable redacted(Caller caller, Securable object) {
        Securable shown = object;
        for (ObjectRedactor redactor : redactors) {
            shown = redactor.shownTo(caller, shown);
        }
        return shown;
    }
}
