package io.keydesk.table.iceberg;

import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Change;
import io.keydesk.authz.Governance;
import io.keydesk.authz.Operation;
import io.keydesk.core.Address;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.StoragePath;
import io.keydesk.namespace.ObjectEntry;
import io.keydesk.namespace.ObjectLifecycle;
import io.keydesk.storage.AccessDelegation;
import io.keydesk.storage.LocationRules;
import io.keydesk.storage.key.Delegation;
import io.keydesk.table.state.DataFormat;
import io.keydesk.table.state.TableDetails;
import io.keydesk.table.state.TableStateStore;
import io.keydesk.table.state.TableType;
import io.keydesk.trash.RetainedTables;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.stereotype.Service;

/** Registers an existing metadata file. No file is read before its folder has passed the check of a new table's. */
@Service
public class IcebergRegistration {
    private final IcebergGate icebergGate;

    private final Governance governance;
    private final ObjectLifecycle lifecycle;
    private final LocationRules locations;
    private final RetainedTables retained;
    private final TableStateStore states;
    private final MetadataFiles files;
    private final IcebergCreation creation;
    private final IcebergCommitService commits;
    private final IcebergTableService tables;
    private final AccessDelegation delegation;

    IcebergRegistration(
            IcebergGate icebergGate,
            Governance governance,
            ObjectLifecycle lifecycle,
            LocationRules locations,
            RetainedTables retained,
            TableStateStore states,
            MetadataFiles files,
            IcebergCreation creation,
            IcebergCommitService commits,
            IcebergTableService tables,
            AccessDelegation delegation) {
        this.delegation = delegation;
        this.icebergGate = icebergGate;

        this.governance = governance;
        this.lifecycle = lifecycle;
        this.locations = locations;
        this.retained = retained;
        this.states = states;
        this.files = files;
        this.creation = creation;
        this.commits = commits;
        this.tables = tables;
    }

    public LoadedRelation register(
            Caller caller,
            Address address,
            RelationType relationType,
            String file,
            boolean overwrite,
            Delegation accepted) {
        StoragePath path = StoragePath.parseLiteral(file);
        Authorized schema = icebergGate.schema(caller, Operation.CREATE_TABLE, address.parent());
        if (relationType == RelationType.TABLE) {
            delegation.checkCanDelegate(path.parent(), accepted);
        }
        if (overwrite && icebergGate.holderOfName(schema, address.name()).equals(Optional.of(relationType))) {
            commits.repoint(caller, address, relationType, file);
        } else {
            icebergGate.checkFree(schema, address, relationType);
            registerNew(caller, address, relationType, file, path);
        }
        return tables.load(caller, address, relationType, false, accepted, /* userAgent= */ "");
    }

    private void registerNew(Caller caller, Address address, RelationType relationType, String file, StoragePath path) {
        StoragePath metadataFolder = path.parent();
        Optional<RetainedTables.Table> reclaimable = retained.at(path).filter(old -> creation.mayReclaim(caller, old));
        if (reclaimable.isEmpty()) {
            locations.checkPlace(caller, metadataFolder);
        }
        MetadataDraft draft = MetadataDraft.of(files.read(
                        reclaimable.map(RetainedTables.Table::kept).orElse(List.of(metadataFolder)), file, relationType)
                .metadata());

        governance.change(
                () -> icebergGate.schema(caller, Operation.CREATE_TABLE, address.parent()),
                change -> insert(change, caller, address, draft, file, path));
    }

    private ObjectEntry insert(
            Change change, Caller caller, Address address, MetadataDraft draft, String file, StoragePath path) {
        RelationType relationType = draft.relationType();
        icebergGate.checkFree(change.authorized(), address, relationType);
        creation.checkUuidIsFree(caller, draft.uuid());
        // A table that had moved comes back with all of its folders. A copy of it elsewhere gets none of them.
        Optional<RetainedTables.Table> old = Stream.concat(
                        retained.at(path).stream(), retained.withFormatId(draft.uuid()).stream())
                .filter(former -> former.folders().stream().anyMatch(own -> own.contains(path)))
                .findFirst();
        List<StoragePath> inherited = old.map(RetainedTables.Table::folders).orElse(List.of());
        List<StoragePath> kept = old.filter(former -> creation.mayReclaim(caller, former))
                .map(RetainedTables.Table::kept)
                .orElse(List.of());
        boolean managed = kept.stream().anyMatch(own -> own.contains(draft.folder()));
        List<StoragePath> folders = inherited.stream().anyMatch(own -> own.contains(draft.folder()))
                ? inherited
                : Stream.concat(Stream.of(draft.folder()), inherited.stream()).toList();
        if (folders.stream().noneMatch(own -> own.contains(path))) {
            throw Failure.invalid("The metadata file must lie inside the location that it names.");
        }
        draft.checkWritesInside(folders);
        UUID id = UUID.randomUUID();
        TableType type = relationType.tableType(managed);
        ObjectEntry created = lifecycle.create(
                change,
                id,
                Kind.TABLE,
                address.name(),
                new TableDetails(
                        type,
                        DataFormat.ICEBERG,
                        folders.get(0),
                        folders.subList(1, folders.size()),
                        draft.uuid(),
                        /* copy= */ null),
                Map.of("metadata_location", file));
        for (StoragePath folder : folders) {
            if (!kept.contains(folder)) {
                locations.require(caller, Operation.PLACE_TABLE, folder);
                locations.checkOneKeyOpens(folders);
                locations.claimExternal(change, id, folder);
            }
        }
        old.ifPresent(table -> retained.handOver(change, table, id));
        states.insert(change, id, draft.firstState(file, caller.id()));
        return created;
    }
}
