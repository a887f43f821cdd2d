package io.keydesk.table.iceberg;

import io.keydesk.authz.Authorized;
import io.keydesk.authz.Change;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Governance;
import io.keydesk.authz.Operation;
import io.keydesk.change.CatalogEvent;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.StoragePath;
import io.keydesk.namespace.ObjectEdit;
import io.keydesk.namespace.ObjectEntry;
import io.keydesk.namespace.ObjectLifecycle;
import io.keydesk.storage.FolderClaimStore;
import io.keydesk.storage.LocationRules;
import io.keydesk.table.state.TableDetails;
import io.keydesk.table.state.TableQueue;
import io.keydesk.table.state.TableStateStore;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Claims the new folder for a commit that moves an Iceberg table. The table keeps its old folders, where its older
 * files still are.
 */
@Component
class TableRelocation {
    private static final Logger LOG = LoggerFactory.getLogger(TableRelocation.class);

    private final Gate gate;
    private final Governance governance;
    private final ObjectLifecycle lifecycle;
    private final LocationRules locations;

    private final FolderClaimStore claims;
    private final TableStateStore states;
    private final TableQueue queue;
    private final IcebergCreation creation;

    TableRelocation(
            Gate gate,
            Governance governance,
            ObjectLifecycle lifecycle,
            LocationRules locations,
            FolderClaimStore claims,
            TableStateStore states,
            TableQueue queue,
            IcebergCreation creation) {
        this.gate = gate;
        this.governance = governance;
        this.lifecycle = lifecycle;
        this.locations = locations;
        this.claims = claims;
        this.states = states;
        this.queue = queue;
        this.creation = creation;
    }

    /** Refuses metadata that is another table's or leads where it may not. Returns whether it needs a new folder. */
    boolean check(Authorized table, MetadataDraft draft) {
        UUID known = table.target().details(TableDetails.class).formatId();
        if (known != null && !known.equals(draft.uuid())) {
            throw Failure.invalid("A table's UUID cannot change.");
        }
        if (known == null) {
            creation.checkUuidIsFree(table.caller(), draft.uuid());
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
    Authorized claimNewFolder(Authorized table, MetadataDraft draft) {
        if (!moves(table, draft)) {
            return table;
        }
        UUID id = table.target().id();
        changeEntry(table, draft, change -> {
            TableDetails details = change.authorized().target().details(TableDetails.class);
            if (check(change.authorized(), draft)) {
                locations.claimExternal(change, id, draft.folder());
                details = details.movedTo(draft.folder());
            }
            return lifecycle.update(change, ObjectEdit.NONE, details);
        });
        return authorizeAgain(table, draft);
    }

    /**
     * Gives back the folder that a commit claimed before it failed. If another commit has won since, the folder stays,
     * because that one may use it.
     *
     * @param table the table as it was before {@link #claimNewFolder}
     */
    void undo(Authorized table, MetadataDraft draft, String baseFile) {
        if (!moves(table, draft)) {
            return;
        }
        UUID id = table.target().id();
        try {
            changeEntry(table, draft, change -> {
                TableDetails now = change.authorized().target().details(TableDetails.class);
                TableDetails before = table.target().details(TableDetails.class);
                String currentFile =
                        states.lock(id).state().icebergPointer().orElseThrow().file();
                if (!currentFile.equals(baseFile) || !now.equals(before.movedTo(draft.folder()))) {
                    throw new Failure(ErrorCode.ABORTED, "the table has changed");
                }
                claims.release(id, draft.folder());
                change.emit(new CatalogEvent.FolderGivenUp());
                return lifecycle.update(change, ObjectEdit.NONE, before);
            });
        } catch (RuntimeException e) {
            LOG.debug("Table {} keeps the folder of a failed commit: {}", id, e.getMessage());
        }
    }

    private void changeEntry(Authorized table, MetadataDraft draft, Function<Change, ObjectEntry> edit) {
        Set<UUID> id = Set.of(table.target().id());
        queue.inTurn(
                id,
                () -> governance.change(() -> authorizeAgain(table, draft), change -> {
                    queue.lockRows(id);
                    return edit.apply(change);
                }));
    }

    private Authorized authorizeAgain(Authorized table, MetadataDraft draft) {
        return gate.requireById(
                        table.caller(),
                        Operation.COMMIT,
                        table.target().id(),
                        Set.of(Kind.TABLE),
                        table.address().phrase())
                .orElseThrow(() -> draft.relationType().notFound(IcebergGate.nameOf(table.address())));
    }

    private static boolean moves(Authorized table, MetadataDraft draft) {
        return table.target().folders().stream().noneMatch(own -> own.contains(draft.folder()));
    }
}
