package io.keydesk.table.iceberg;

import io.keydesk.access.Authorized;
import io.keydesk.access.Gate;
import io.keydesk.access.Governance;
import io.keydesk.access.Operation;
import io.keydesk.domain.Details;
import io.keydesk.domain.Failure;
import io.keydesk.domain.Kind;
import io.keydesk.domain.StoragePath;
import io.keydesk.namespace.Edit;
import io.keydesk.namespace.Lifecycle;
import io.keydesk.storage.Locations;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** A commit that moves a table adds a folder to it. The table keeps its old ones, where its older files still are. */
@Component
class Relocation {
    private final Gate gate;
    private final Governance governance;
    private final Lifecycle lifecycle;
    private final Locations locations;

    Relocation(Gate gate, Governance governance, Lifecycle lifecycle, Locations locations) {
        this.gate = gate;
        this.governance = governance;
        this.lifecycle = lifecycle;
        this.locations = locations;
    }

    /** Refuses metadata that is another table's or leads where it may not. Returns whether it needs a new folder. */
    boolean check(Authorized table, Draft draft) {
        UUID known = table.target().details(Details.Table.class).formatId();
        if (known != null && !known.equals(draft.uuid())) {
            throw Failure.invalid("A table's UUID cannot change.");
        }
        List<StoragePath> folders = table.target().folders();
        boolean moves = moves(table, draft);
        if (moves) {
            folders = Stream.concat(Stream.of(draft.folder()), folders.stream()).toList();
            locations.checkPlace(table.caller(), draft.folder());
            locations.checkOneKeyOpens(folders);
        }
        draft.checkWritesInside(folders);
        return moves;
    }

    /** Claims the new folder, if there is one, before a file goes there. Returns the table as it is then. */
    Authorized follow(Authorized table, Draft draft) {
        if (!moves(table, draft)) {
            return table;
        }
        UUID id = table.target().id();
        Supplier<Authorized> afresh = () -> gate.requireById(
                        table.caller(),
                        Operation.COMMIT,
                        id,
                        Set.of(Kind.TABLE),
                        table.address().phrase())
                .orElseThrow(() -> draft.sort().notFound(Names.of(table.address())));
        governance.change(afresh, change -> {
            Details.Table details = change.authorized().target().details(Details.Table.class);
            if (check(change.authorized(), draft)) {
                locations.claimExternal(table.caller(), id, draft.folder());
                details = details.movedTo(draft.folder());
            }
            return lifecycle.update(change, new Edit(null, null, null), details);
        });
        return afresh.get();
    }

    private static boolean moves(Authorized table, Draft draft) {
        return table.target().folders().stream().noneMatch(own -> own.contains(draft.folder()));
    }
}
