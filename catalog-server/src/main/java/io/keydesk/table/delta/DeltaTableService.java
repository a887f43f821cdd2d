package io.keydesk.table.delta;

import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Operation;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.StoragePath;
import io.keydesk.namespace.ObjectEntry;
import io.keydesk.storage.CopyCheck;
import io.keydesk.table.state.DataFormat;
import io.keydesk.table.state.DeltaLog;
import io.keydesk.table.state.TableCommitter;
import io.keydesk.table.state.TableDetails;
import io.keydesk.table.state.TableEntry;
import io.keydesk.table.state.TableState;
import io.keydesk.table.state.TableStateStore;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/**
 * Loads Delta tables, and decides their commits. A commit waits in its table's queue and locks that table's rows. It
 * never takes the write lock.
 */
@Service
public class DeltaTableService {
    private final Gate gate;
    private final TableStateStore states;
    private final DeltaCommitStore commits;
    private final DeltaLogWatcher watcher;
    private final TableCommitter committer;
    private final CopyCheck copies;

    DeltaTableService(
            Gate gate,
            TableStateStore states,
            DeltaCommitStore commits,
            DeltaLogWatcher watcher,
            TableCommitter committer,
            CopyCheck copies) {
        this.copies = copies;
        this.gate = gate;
        this.states = states;
        this.commits = commits;
        this.watcher = watcher;
        this.committer = committer;
    }

    public TableEntry load(Caller caller, Address address) {
        Authorized table = requireDelta(gate.require(caller, Operation.GET, address));
        // Spark keeps a key for as long as it lives, and loads the table for each statement.
        copies.checkIsNotStale(table);
        return entry(table, states.shown(table.target()));
    }

    /** Applies an update from the Delta API, which names the table and asserts its id. */
    public TableEntry update(Caller caller, Address address, UUID expectedId, DeltaUpdate update) {
        Authorized table = requireDelta(gate.require(caller, Operation.COMMIT, address));
        if (!table.target().id().equals(expectedId)) {
            throw new Failure(
                    ErrorCode.UPDATE_REQUIREMENT_CONFLICT,
                    "assert-table-uuid failed: " + address + " is now the table "
                            + table.target().id() + ".");
        }
        return entry(table, apply(table, update));
    }

    /** Applies an update from the older API, which gives the table's id and location. */
    public void update(Caller caller, UUID id, StoragePath location, DeltaUpdate update) {
        Authorized table = requireById(caller, Operation.COMMIT, id, location);
        apply(table, update);
        if (update.mayHideNewColumns()) {
            watcher.readOnce(id);
        }
    }

    /**
     * Returns the catalog's record of a catalog-managed table's log.
     *
     * @param location the folder that the client expects the table to have, or null if it named none
     */
    public DeltaLog log(Caller caller, UUID id, @Nullable StoragePath location) {
        requireById(caller, Operation.READ_COMMITS, id, location);
        return states.of(id)
                .deltaLog()
                .orElseThrow(
                        () -> Failure.invalid(
                                "The catalog does not decide this table's commits: it is external, or has an ordinary Delta log."));
    }

    /** Checks a writer's report of metrics and then discards it, because nothing here schedules maintenance. */
    public void acceptMetrics(Caller caller, Address address, UUID id) {
        if (!requireDelta(gate.require(caller, Operation.COMMIT, address))
                .target()
                .id()
                .equals(id)) {
            throw Failure.invalid("table-id is not the id of " + address + ".");
        }
    }

    private TableState apply(Authorized table, DeltaUpdate update) {
        return committer
                .commit(table.caller().actor(), new DeltaCommit(table, update, commits))
                .orElseThrow();
    }

    private Authorized requireById(Caller caller, Operation operation, UUID id, @Nullable StoragePath location) {
        Authorized table = requireDelta(gate.requireById(caller, operation, id, Set.of(Kind.TABLE), "table " + id)
                .orElseThrow(() -> Kind.TABLE.notFound(id.toString())));
        if (location != null && !location.readings().contains(table.target().folder())) {
            throw Failure.invalid(
                    "table_uri is not the table's location, " + table.target().folder() + ".");
        }
        return table;
    }

    public static Authorized requireDelta(Authorized table) {
        if (table.target().details(TableDetails.class).format() != DataFormat.DELTA) {
            throw new Failure(
                    ErrorCode.UNSUPPORTED_TABLE_FORMAT, "The " + table.address().phrase() + " is not a Delta table.");
        }
        return table;
    }

    /** Delta's answers name no owner, so none is looked up. */
    private static TableEntry entry(Authorized table, TableState state) {
        return new TableEntry(new ObjectEntry(table.target(), table.address(), null), state);
    }
}
