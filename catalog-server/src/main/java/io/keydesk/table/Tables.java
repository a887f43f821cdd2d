package io.keydesk.table;

import static java.util.Objects.requireNonNull;

import io.keydesk.access.Caller;
import io.keydesk.access.Governance;
import io.keydesk.access.Operation;
import io.keydesk.domain.Address;
import io.keydesk.domain.Kind;
import io.keydesk.domain.Name;
import io.keydesk.domain.Page;
import io.keydesk.domain.PageRequest;
import io.keydesk.domain.TableState;
import io.keydesk.namespace.Directory;
import io.keydesk.namespace.Edit;
import io.keydesk.namespace.Entry;
import io.keydesk.namespace.Lifecycle;
import io.keydesk.store.TableStates;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.stereotype.Service;

/** Reads, hands over and drops tables. */
@Service
public class Tables {
    /** How many tables' columns a list holds in memory at once. */
    private static final int BATCH = 200;

    private final Governance governance;
    private final Directory directory;
    private final Lifecycle lifecycle;
    private final TableStates states;

    Tables(Governance governance, Directory directory, Lifecycle lifecycle, TableStates states) {
        this.governance = governance;
        this.directory = directory;
        this.lifecycle = lifecycle;
        this.states = states;
    }

    public TableEntry get(Caller caller, Address address) {
        return withState(directory.get(caller, address));
    }

    /** The page's states are read a batch at a time as it is walked, so a large answer streams in bounded memory. */
    public Page<TableEntry> list(Caller caller, Address schema, PageRequest request) {
        Page<Entry> page = directory.list(caller, schema, Kind.TABLE, request);
        return new Page<>(new Batches(page.items()), page.nextToken());
    }

    public TableEntry changeOwner(Caller caller, Address address, Name owner) {
        return governance.change(
                caller,
                Operation.CHANGE_OWNER,
                address,
                change -> withState(lifecycle.update(
                        change,
                        new Edit(null, null, owner),
                        change.authorized().target().details())));
    }

    public void drop(Caller caller, Address address) {
        governance.change(caller, Operation.DROP, address, lifecycle::drop);
    }

    private TableEntry withState(Entry entry) {
        return new TableEntry(entry, states.of(entry.securable().id()));
    }

    private final class Batches extends AbstractList<TableEntry> {
        private final List<Entry> entries;
        private Map<UUID, TableState> batch = Map.of();

        Batches(List<Entry> entries) {
            this.entries = entries;
        }

        @Override
        public TableEntry get(int index) {
            Entry entry = entries.get(index);
            if (!batch.containsKey(entry.securable().id())) {
                batch = states.of(entries.stream()
                        .skip(index)
                        .limit(BATCH)
                        .map(next -> next.securable().id())
                        .toList());
            }
            return new TableEntry(
                    entry, requireNonNull(batch.get(entry.securable().id())));
        }

        @Override
        public int size() {
            return entries.size();
        }
    }
}
