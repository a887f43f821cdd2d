package io.keydesk.table;

import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Governance;
import io.keydesk.authz.Operation;
import io.keydesk.change.ChangeSize;
import io.keydesk.change.UnitOfWork;
import io.keydesk.core.Address;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.StoragePath;
import io.keydesk.namespace.ObjectEntry;
import io.keydesk.namespace.ObjectLifecycle;
import io.keydesk.object.ObjectReference;
import io.keydesk.object.Securable;
import io.keydesk.storage.FolderOpener;
import io.keydesk.storage.LocationRules;
import io.keydesk.storage.files.Folder;
import io.keydesk.table.delta.CatalogManagedRules;
import io.keydesk.table.delta.DeltaColumnRefresher;
import io.keydesk.table.delta.FirstCommit;
import io.keydesk.table.state.DataFormat;
import io.keydesk.table.state.DeltaLog;
import io.keydesk.table.state.FormatState;
import io.keydesk.table.state.TableDetails;
import io.keydesk.table.state.TableEntry;
import io.keydesk.table.state.TableState;
import io.keydesk.table.state.TableStateStore;
import io.keydesk.table.state.TableType;
import io.keydesk.table.state.ViewDefinition;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/**
 * Creates a table in one of four ways: it registers an external folder, finishes a staged table, starts a Delta log in
 * a new managed folder, or defines a view.
 */
@Service
public class TableCreation {
    private static final Logger LOG = LoggerFactory.getLogger(TableCreation.class);

    private final Gate gate;
    private final Governance governance;
    private final ObjectLifecycle lifecycle;
    private final LocationRules locations;
    private final TableStaging staging;
    private final TableStateStore states;
    private final FolderOpener folders;
    private final DeltaColumnRefresher columnRefresher;

    TableCreation(
            Gate gate,
            Governance governance,
            ObjectLifecycle lifecycle,
            LocationRules locations,
            TableStaging staging,
            TableStateStore states,
            FolderOpener folders,
            DeltaColumnRefresher columnRefresher) {
        this.gate = gate;
        this.governance = governance;
        this.lifecycle = lifecycle;
        this.locations = locations;
        this.staging = staging;
        this.states = states;
        this.folders = folders;
        this.columnRefresher = columnRefresher;
    }

    public TableEntry create(Caller caller, NewTable table) {
        if (!table.type().hasFiles()) {
            return defineView(caller, table);
        }
        StoragePath location = table.location();
        if (location == null) {
            return createWithEmptyLog(caller, table);
        }
        return table.type() == TableType.EXTERNAL
                ? withColumnsFromLog(caller, registerExternal(caller, table, location))
                : finishStaged(caller, table, location);
    }

    private TableEntry registerExternal(Caller caller, NewTable table, StoragePath location) {
        Supplier<Authorized> authorize = () -> {
            Authorized schema = requireCreate(caller, table);
            locations.require(caller, Operation.PLACE_TABLE, location);
            return schema;
        };
        // A name that is found taken only under the lock rolls back every change that shares the transaction.
        Authorized beforeLock = authorize.get();
        lifecycle.checkNameFree(beforeLock.id(), table.address());
        return governance.change(ChangeSize.SMALL, beforeLock, authorize, change -> {
            UUID id = UUID.randomUUID();
            TableDetails details = new TableDetails(table.type(), table.format(), location);
            ObjectEntry created =
                    lifecycle.create(change, id, Kind.TABLE, table.address().name(), details);
            locations.claimExternal(change, id, location);
            return insertState(change, created, table.state());
        });
    }

    /**
     * Reads the columns of a Delta table that was registered without any. The log is read only once the folder is the
     * table's, and a log that cannot be read leaves the table as it was given.
     */
    private TableEntry withColumnsFromLog(Caller caller, TableEntry registered) {
        if (registered.details().format() != DataFormat.DELTA
                || !registered.state().columns().isEmpty()) {
            return registered;
        }
        ObjectEntry entry = registered.entry();
        try {
            columnRefresher.refresh(entry.securable(), entry.address(), caller.actor());
            // The log's columns can hold values, such as defaults, which a restricted creator must not see.
            boolean restricted = gate.lookUp(caller, entry.securable().id())
                    .flatMap(table -> table.ifPermits(Operation.GET))
                    .flatMap(Authorized::restriction)
                    .isPresent();
            return restricted
                    ? registered
                    : new TableEntry(entry, states.of(entry.securable().id()));
        } catch (RuntimeException e) {
            LOG.info(
                    "Table {} was registered without columns: {}",
                    entry.securable().id(),
                    Failure.quote(String.valueOf(e.getMessage())));
            return registered;
        }
    }

    /** A view opens no data, so its creator need only be able to see the objects that it names. */
    private TableEntry defineView(Caller caller, NewTable table) {
        requireCreate(caller, table);
        ViewDefinition given = table.state().view().orElseThrow();
        List<ObjectReference> dependencies = given.dependencies().stream()
                .map(named -> resolve(caller, named))
                .toList();
        TableState state =
                table.state().withFormat(new FormatState.SqlView(new ViewDefinition(given.definition(), dependencies)));
        return governance.change(caller, Operation.CREATE_TABLE, table.address().parent(), change -> {
            TableDetails withoutFiles = new TableDetails(table.type(), null, null);
            ObjectEntry created = lifecycle.create(
                    change, UUID.randomUUID(), Kind.TABLE, table.address().name(), withoutFiles);
            return insertState(change, created, state);
        });
    }

    private ObjectReference resolve(Caller caller, ObjectReference named) {
        Authorized object = gate.require(caller, Operation.GET, Address.parse(named.kind(), named.fullName()));
        return new ObjectReference(
                named.kind(), named.fullName(), object.target().id());
    }

    private TableEntry finishStaged(Caller caller, NewTable table, StoragePath location) {
        Supplier<Authorized> authorize = () -> {
            Authorized schema = requireCreate(caller, table);
            lifecycle.checkNameFree(schema.target().id(), table.address());
            stagedAt(caller, location);
            return schema;
        };
        return governance.change(ChangeSize.SMALL, authorize, change -> {
            Securable staged = stagedAt(caller, location);
            if (!change.authorized().target().id().equals(staged.parentId())) {
                throw Failure.invalid("The storage_location was staged in another schema.");
            }
            TableState state = firstState(staged, table.state());
            return insertState(
                    change,
                    lifecycle.promoteStagingTable(
                            change, staged, table.address().name(), staged.details()),
                    state);
        });
    }

    /** Checks and marks the state of a table that asks to be catalog-managed. Any other state stays as it was given. */
    private static TableState firstState(Securable staged, TableState given) {
        // Only the Delta API sends the start of the log, and its tables need every property that staging asked for.
        boolean fromDeltaApi = given.deltaLog().isPresent();
        if (!fromDeltaApi && !CatalogManagedRules.isAskedFor(given.properties())) {
            return given;
        }
        Set<String> mustBePresent = fromDeltaApi
                ? CatalogManagedRules.requiredProperties(staged.id()).keySet()
                : Set.of(CatalogManagedRules.TABLE_ID);
        CatalogManagedRules.checkProperties(staged.id(), mustBePresent, given.properties());
        Map<String, String> marked = new LinkedHashMap<>(given.properties());
        marked.put(CatalogManagedRules.CATALOG_MANAGED, "supported");
        return given.withProperties(marked)
                .withDeltaLog(given.deltaLog().orElse(DeltaLog.NEW).readIn(staged.folder()));
    }

    private Securable stagedAt(Caller caller, StoragePath location) {
        return staging.findAt(caller, location, DataFormat.DELTA)
                .orElseThrow(() -> Kind.STAGING_TABLE.notFound(location.toString()));
    }

    /** The folder is claimed before a file is written, and the name appears only once the log is there. */
    private TableEntry createWithEmptyLog(Caller caller, NewTable table) {
        requireCreate(caller, table);

        FirstCommit first = FirstCommit.of(table.state());
        return staging.continueOrAbandon(caller, staging.stageDelta(caller, table.address()), staged -> {
            writeFirstCommit(first, staged.folder());
            return finishStaged(caller, table, staged.folder());
        });
    }

    private void writeFirstCommit(FirstCommit first, StoragePath location) {
        try {
            first.writeTo(folders.open(location, true));
        } catch (IOException e) {
            throw Folder.failure("The Delta log could not be written under " + location, e);
        }
    }

    private TableEntry insertState(UnitOfWork work, ObjectEntry created, TableState state) {
        states.insert(work, created.securable().id(), state);
        return new TableEntry(created, state);
    }

    private Authorized requireCreate(Caller caller, NewTable table) {
        return gate.require(caller, Operation.CREATE_TABLE, table.address().parent());
    }
}
