package io.keydesk.table;

import io.keydesk.access.Authorized;
import io.keydesk.access.Caller;
import io.keydesk.access.Gate;
import io.keydesk.access.Governance;
import io.keydesk.access.Operation;
import io.keydesk.domain.Address;
import io.keydesk.domain.DataFormat;
import io.keydesk.domain.Details;
import io.keydesk.domain.ErrorCode;
import io.keydesk.domain.Failure;
import io.keydesk.domain.Kind;
import io.keydesk.domain.Securable;
import io.keydesk.domain.StoragePath;
import io.keydesk.domain.TableType;
import io.keydesk.namespace.Entry;
import io.keydesk.namespace.Lifecycle;
import io.keydesk.storage.Folders;
import io.keydesk.storage.Locations;
import io.keydesk.store.Claims;
import io.keydesk.store.TableStates;
import io.keydesk.table.delta.FirstCommit;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/** The three ways to make a table: register a folder, finish a staged one, or have the server start a Delta log. */
@Service
public class TableCreation {
    private static final Logger LOG = LoggerFactory.getLogger(TableCreation.class);
    private static final String TABLE_ID_PROPERTY = "io.unitycatalog.tableId";

    private final Gate gate;
    private final Governance governance;
    private final Lifecycle lifecycle;
    private final Locations locations;
    private final Claims claims;
    private final TableStates states;
    private final Folders folders;

    TableCreation(
            Gate gate,
            Governance governance,
            Lifecycle lifecycle,
            Locations locations,
            Claims claims,
            TableStates states,
            Folders folders) {
        this.gate = gate;
        this.governance = governance;
        this.lifecycle = lifecycle;
        this.locations = locations;
        this.claims = claims;
        this.states = states;
        this.folders = folders;
    }

    public TableEntry create(Caller caller, NewTable table) {
        StoragePath location = table.location();
        if (location == null) {
            return startLog(caller, table);
        }
        return table.type() == TableType.EXTERNAL ? register(caller, table, location) : finish(caller, table, location);
    }

    /** Reserves a folder. Its maker can get keys for it, and then create the table there. The name is not reserved. */
    public Entry stage(Caller caller, Address address) {
        return governance.change(caller, Operation.CREATE_STAGING_TABLE, address.parent(), change -> {
            UUID id = UUID.randomUUID();
            StoragePath folder = locations.managedTableFolder(change.authorized(), id);
            Entry staged = lifecycle.create(
                    change,
                    id,
                    Kind.STAGING_TABLE,
                    address.name(),
                    new Details.Table(TableType.MANAGED, DataFormat.DELTA, folder));
            locations.claimManagedTable(id, folder);
            return staged;
        });
    }

    private TableEntry register(Caller caller, NewTable table, StoragePath location) {
        return governance.change(
                () -> {
                    Authorized schema = gate.require(
                            caller, Operation.CREATE_TABLE, table.address().parent());
                    locations.require(caller, Operation.PLACE_TABLE, location);
                    return schema;
                },
                change -> {
                    UUID id = UUID.randomUUID();
                    Entry created = lifecycle.create(
                            change,
                            id,
                            Kind.TABLE,
                            table.address().name(),
                            new Details.Table(table.type(), table.format(), location));
                    locations.claimExternalTable(caller, id, location);
                    return withState(created, table);
                });
    }

    private TableEntry finish(Caller caller, NewTable table, StoragePath location) {
        return governance.change(
                () -> {
                    Authorized schema = gate.require(
                            caller, Operation.CREATE_TABLE, table.address().parent());
                    lifecycle.checkFree(schema.target().id(), table.address());
                    stagedAt(caller, location);
                    return schema;
                },
                change -> {
                    Securable staged = stagedAt(caller, location);
                    if (!change.authorized().target().id().equals(staged.parentId())) {
                        throw Failure.invalid("The storage_location was staged in another schema.");
                    }
                    String id = staged.id().toString();
                    if (!id.equals(table.state().properties().getOrDefault(TABLE_ID_PROPERTY, id))) {
                        throw Failure.invalid(
                                "The property " + TABLE_ID_PROPERTY + " must be the staging table's id, " + id + ".");
                    }
                    return withState(
                            lifecycle.finish(
                                    change, staged, Kind.TABLE, table.address().name()),
                            table);
                });
    }

    private Securable stagedAt(Caller caller, StoragePath location) {
        return claims.holderOf(Claims.Purpose.DATA, location)
                .flatMap(id -> gate.requireById(
                        caller,
                        Operation.FINISH_STAGING,
                        id,
                        Set.of(Kind.STAGING_TABLE),
                        "the staging table at " + location))
                .map(Authorized::target)
                .filter(staged -> staged.details(Details.Table.class).location().equals(location))
                .orElseThrow(() -> Kind.STAGING_TABLE.notFound(location.toString()));
    }

    /** The folder is claimed before a file is written, and the name appears only once the log is there. */
    private TableEntry startLog(Caller caller, NewTable table) {
        gate.require(caller, Operation.CREATE_TABLE, table.address().parent());
        if (table.state().properties().containsKey(TABLE_ID_PROPERTY)) {
            throw Failure.invalid(
                    "The property " + TABLE_ID_PROPERTY + " belongs to a staged table: give its storage_location too.");
        }
        FirstCommit first = FirstCommit.of(table.state());
        Securable staged = stage(caller, table.address()).securable();
        StoragePath location = staged.details(Details.Table.class).location();
        try {
            write(first, staged, location);
            return finish(caller, table, location);
        } catch (Failure e) {
            abandon(caller, staged);
            throw e;
        }
    }

    private void write(FirstCommit first, Securable staged, StoragePath location) {
        try {
            first.writeTo(folders.forWriting(staged));
        } catch (IOException e) {
            ErrorCode code = e instanceof FileSystemException ? ErrorCode.FAILED_PRECONDITION : ErrorCode.UNAVAILABLE;
            throw new Failure(code, "The Delta log could not be written under " + location + ": " + e.getMessage(), e);
        }
    }

    /** Does nothing if the table was made after all. */
    private void abandon(Caller caller, Securable staged) {
        try {
            governance.change(
                    () -> gate.requireById(
                                    caller,
                                    Operation.DROP,
                                    staged.id(),
                                    Set.of(Kind.STAGING_TABLE),
                                    "the staging table")
                            .orElseThrow(() ->
                                    Kind.STAGING_TABLE.notFound(staged.id().toString())),
                    lifecycle::drop);
        } catch (RuntimeException e) {
            LOG.warn("The staging table {} was not dropped: {}", staged.id(), e.getMessage());
        }
    }

    private TableEntry withState(Entry created, NewTable table) {
        states.insert(created.securable().id(), table.state());
        return new TableEntry(created, table.state());
    }
}
