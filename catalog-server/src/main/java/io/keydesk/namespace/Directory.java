package io.keydesk.namespace;

import io.keydesk.access.Authorized;
import io.keydesk.access.Caller;
import io.keydesk.access.Gate;
import io.keydesk.access.Operation;
import io.keydesk.domain.Address;
import io.keydesk.domain.Grant;
import io.keydesk.domain.Kind;
import io.keydesk.domain.Name;
import io.keydesk.domain.Page;
import io.keydesk.domain.PageRequest;
import io.keydesk.domain.Securable;
import io.keydesk.store.Grants;
import io.keydesk.store.PageTokens;
import io.keydesk.store.Securables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.springframework.stereotype.Service;

/** Gets and lists objects of any kind. */
@Service
public class Directory {
    static final int BATCH = 500;

    private final Gate gate;
    private final Securables securables;
    private final Grants grants;
    private final PageTokens tokens;

    Directory(Gate gate, Securables securables, Grants grants, PageTokens tokens) {
        this.gate = gate;
        this.securables = securables;
        this.grants = grants;
        this.tokens = tokens;
    }

    public Entry get(Caller caller, Address address) {
        Authorized found = gate.require(caller, Operation.GET, address);
        return entry(found.target(), found.address());
    }

    /** The children that {@link #get} would return to this caller, in name order. */
    public Page<Entry> list(Caller caller, Address parent, Kind kind, PageRequest request) {
        String list = kind + " in " + Name.fold(parent.toString());
        List<Entry> found = children(caller, parent, kind, tokens.position(request, list), request.size() + 1);
        return tokens.page(
                found, request, list, child -> child.securable().name().key());
    }

    /** The same for the children that a filter keeps, which is given a batch of them at a time. */
    public Page<Entry> list(
            Caller caller,
            Address parent,
            Kind kind,
            String filterName,
            UnaryOperator<List<Entry>> filter,
            PageRequest request) {
        String list = filterName + " in " + Name.fold(parent.toString());
        byte[] after = tokens.position(request, list);
        List<Entry> found = new ArrayList<>();
        List<Entry> batch;
        do {
            batch = children(caller, parent, kind, after, BATCH);
            found.addAll(filter.apply(batch));
            after = batch.isEmpty()
                    ? after
                    : batch.get(batch.size() - 1).securable().name().key();
        } while (batch.size() == BATCH && found.size() <= request.size());
        return tokens.page(
                found, request, list, child -> child.securable().name().key());
    }

    List<Entry> children(Caller caller, Address parent, Kind kind, byte[] after, int limit) {
        Authorized found = gate.lookUp(caller, parent).orElse(null);
        if (found == null) {
            return List.of();
        }
        Securables.HeldBy filter = found.filterFor(Operation.GET, kind).orElse(null);
        List<Securable> children = securables.children(found.target().id(), kind, filter, after, limit);
        Map<UUID, String> owners = owners(children);
        Address address = found.address();
        return children.stream()
                .map(child -> new Entry(child, address.child(kind, child.name()), owners.get(child.id())))
                .toList();
    }

    Entry entry(Securable securable, Address address) {
        return new Entry(securable, address, owners(List.of(securable)).get(securable.id()));
    }

    private Map<UUID, String> owners(List<Securable> objects) {
        return grants.ownerships(objects.stream().map(Securable::id).toList()).stream()
                .collect(Collectors.toMap(Grant::securableId, Grant::principal, (first, other) -> first));
    }
}
