package io.keydesk.table;

import io.keydesk.access.Authorized;
import io.keydesk.access.Caller;
import io.keydesk.access.Gate;
import io.keydesk.access.Governance;
import io.keydesk.access.Operation;
import io.keydesk.domain.Address;
import io.keydesk.domain.DataFormat;
import io.keydesk.domain.DeltaLog;
import io.keydesk.domain.Details;
import io.keydesk.domain.Failure;
import io.keydesk.domain.Kind;
import io.keydesk.domain.StoragePath;
import io.keydesk.domain.TableState;
import io.keydesk.domain.TableType;
import io.keydesk.namespace.Entry;
import io.keydesk.namespace.Lifecycle;
import io.keydesk.storage.Locations;
import io.keydesk.store.Securables;
import io.keydesk.store.TableStates;
import io.keydesk.table.delta.Contract;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Service;

/**
 * Takes over a catalog-managed Delta table from another catalog. Its log names the table's id, so the id is kept, and
 * its commits go on from the version at which the other catalog left it.
 */
@Service
public class Adoption {
    private final Gate gate;
    private final Governance governance;
    private final Lifecycle lifecycle;
    private final Locations locations;
    private final Securables securables;
    private final TableStates states;

    Adoption(
            Gate gate,
            Governance governance,
            Lifecycle lifecycle,
            Locations locations,
            Securables securables,
            TableStates states) {
        this.gate = gate;
        this.governance = governance;
        this.lifecycle = lifecycle;
        this.locations = locations;
        this.securables = securables;
        this.states = states;
    }

    public TableEntry adopt(Caller caller, NewTable table, UUID id, long latestVersion) {
        return governance.change(
                () -> {
                    gate.require(caller, Operation.ADMINISTER, Address.METASTORE);
                    Authorized schema = gate.require(
                            caller, Operation.CREATE_TABLE, table.address().parent());
                    Optional.ofNullable(table.location())
                            .ifPresent(folder -> locations.require(caller, Operation.PLACE_TABLE, folder));
                    return schema;
                },
                change -> {
                    StoragePath folder = table.location();
                    if (folder == null || table.format() != DataFormat.DELTA || latestVersion < 0) {
                        throw Failure.invalid(
                                "Only a DELTA table with a storage_location and a latest_version of 0 or more can be adopted.");
                    }
                    // The server's own constants have version 0.
                    if (id.version() == 0 || securables.wasEverUsed(id)) {
                        throw Failure.invalid("The table_id " + id
                                + " is, or was, in use here. A dropped table comes back from the trash.");
                    }
                    Map<String, String> properties =
                            new LinkedHashMap<>(table.state().properties());
                    properties.putIfAbsent(Contract.TABLE_ID, id.toString());
                    properties.put(Contract.CATALOG_MANAGED, "supported");
                    Contract.check(id, Map.of(), properties);
                    // Clients take only a MANAGED table for catalog-managed. Its claim is not, so no purge touches it.
                    Entry created = lifecycle.create(
                            change,
                            id,
                            Kind.TABLE,
                            table.address().name(),
                            new Details.Table(TableType.MANAGED, DataFormat.DELTA, folder));
                    locations.claimExternal(caller, id, folder);
                    TableState state = table.state()
                            .withProperties(properties)
                            .withDelta(new DeltaLog(latestVersion, List.of(), null));
                    states.insert(id, state);
                    return new TableEntry(created, state);
                });
    }
}
