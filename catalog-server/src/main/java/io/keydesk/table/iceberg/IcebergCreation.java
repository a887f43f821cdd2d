package io.keydesk.table.iceberg;

import static java.util.Objects.requireNonNullElse;

import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Governance;
import io.keydesk.authz.Operation;
import io.keydesk.authz.Resolved;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.StoragePath;
import io.keydesk.db.Transactions;
import io.keydesk.namespace.ObjectEntry;
import io.keydesk.namespace.ObjectLifecycle;
import io.keydesk.object.Securable;
import io.keydesk.object.SecurableStore;
import io.keydesk.storage.AccessDelegation;
import io.keydesk.storage.CredentialVendor;
import io.keydesk.storage.LocationRules;
import io.keydesk.storage.key.Delegation;
import io.keydesk.storage.key.VendedKey;
import io.keydesk.table.TableStaging;
import io.keydesk.table.state.DataFormat;
import io.keydesk.table.state.TableDetails;
import io.keydesk.table.state.TableStateStore;
import io.keydesk.table.state.TableType;
import io.keydesk.trash.RetainedTables;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/**
 * Creates Iceberg tables and views. It checks everything, reserves the folder and writes the first file before it gives
 * the new object its name.
 */
@Service
public class IcebergCreation {
    private final IcebergGate icebergGate;
    private final Gate gate;
    private final RetainedTables retained;
    private final Governance governance;
    private final ObjectLifecycle lifecycle;
    private final TableStaging staging;
    private final LocationRules locations;
    private final SecurableStore securables;
    private final TableStateStore states;
    private final MetadataFiles files;
    private final CredentialVendor vendor;
    private final AccessDelegation delegation;
    private final NamespaceLocation namespaceLocation;

    IcebergCreation(
            IcebergGate icebergGate,
            Gate gate,
            RetainedTables retained,
            Governance governance,
            ObjectLifecycle lifecycle,
            TableStaging staging,
            LocationRules locations,
            SecurableStore securables,
            TableStateStore states,
            MetadataFiles files,
            CredentialVendor vendor,
            AccessDelegation delegation,
            NamespaceLocation namespaceLocation) {
        this.delegation = delegation;
        this.icebergGate = icebergGate;
        this.gate = gate;
        this.retained = retained;
        this.governance = governance;
        this.lifecycle = lifecycle;
        this.staging = staging;
        this.locations = locations;
        this.securables = securables;
        this.states = states;
        this.files = files;
        this.vendor = vendor;
        this.namespaceLocation = namespaceLocation;
    }

    public LoadedRelation createTable(Caller caller, Address address, CreateTableRequest request, Delegation accepted) {
        Function<String, IcebergMetadata> metadataIn =
                location -> new IcebergMetadata.OfTable(TableMetadata.newTableMetadata(
                        request.schema(),
                        requireNonNullElse(request.spec(), PartitionSpec.unpartitioned()),
                        requireNonNullElse(request.writeOrder(), SortOrder.unsorted()),
                        location,
                        request.properties()));
        return create(caller, address, RelationType.TABLE, request.location(), metadataIn, (staged, draft) -> {
            Authorized reserved = gate.requireById(
                            caller, Operation.FINISH_STAGING, staged.id(), Set.of(Kind.STAGING_TABLE), "the new table")
                    .orElseThrow(IcebergCreation::reservationIsGone);
            // A caller whom a policy will restrict can make an empty table, and cannot write its first files.
            VendedKey key = null;
            if (request.stageCreate() || reserved.restriction().isEmpty()) {
                Authorized table = gate.require(reserved, Operation.VEND_READ_WRITE);
                key = delegation.delegate(table, accepted, () -> vendor.forObject(table));
            }
            return request.stageCreate()
                    ? new LoadedRelation(staged.id(), null, draft.json(), key)
                    : finish(caller, address, staged, draft, key);
        });
    }

    public LoadedRelation createView(Caller caller, Address address, CreateViewRequest request) {
        Function<String, IcebergMetadata> metadataIn = location -> new IcebergMetadata.OfView(ViewMetadata.builder()
                .setProperties(request.properties())
                .setLocation(location)
                .setCurrentVersion(request.viewVersion(), request.schema())
                .build());
        return create(
                caller,
                address,
                RelationType.VIEW,
                request.location(),
                metadataIn,
                (staged, draft) -> finish(caller, address, staged, draft, null));
    }

    /** Creates a table from the commit that ends a staged create. */
    LoadedRelation commitCreate(Caller caller, Address address, List<MetadataUpdate> updates) {
        try {
            return create(
                    caller,
                    address,
                    RelationType.TABLE,
                    /* requestedLocation= */ null,
                    managed -> new IcebergMetadata.OfTable(TableUpdates.create(updates, managed)),
                    (staged, draft) -> finish(caller, address, staged, draft, null));
        } catch (IcebergGate.NameTaken e) {
            throw e.holder == RelationType.TABLE
                    ? new Failure(
                            ErrorCode.UPDATE_REQUIREMENT_CONFLICT,
                            "Requirement failed: table already exists: " + IcebergGate.nameOf(address))
                    : e;
        }
    }

    /**
     * Checks the metadata, and stages its folder unless the caller has staged that already.
     *
     * @param metadataIn makes the metadata, given the requested location or else the folder that the server would choose
     * @param afterStaging goes on with the staging table
     */
    private LoadedRelation create(
            Caller caller,
            Address address,
            RelationType relationType,
            @Nullable String requestedLocation,
            Function<String, IcebergMetadata> metadataIn,
            BiFunction<Securable, MetadataDraft, LoadedRelation> afterStaging) {
        Authorized schema = icebergGate.schema(caller, Operation.CREATE_TABLE, address.parent());
        icebergGate.checkFree(schema, address, relationType);
        UUID id = UUID.randomUUID();
        StoragePath managedFolder = locations.managedFolder(schema, "tables", id);
        String location =
                namespaceLocation.chosenByClient(schema, requestedLocation).orElseGet(managedFolder::literal);
        MetadataDraft draft = MetadataDraft.of(IcebergMetadata.checked(() -> metadataIn.apply(location)));
        draft.checkWritesInside(List.of(draft.folder()));
        checkUuidIsFree(caller, draft.uuid());

        Optional<Securable> reserved = staging.findAt(caller, draft.folder(), DataFormat.ICEBERG)
                .filter(own -> schema.target().id().equals(own.parentId()) && RelationType.of(own) == relationType);
        if (reserved.isPresent()) {
            if (!draft.folder()
                    .equals(locations.managedFolder(
                            schema, "tables", reserved.get().id()))) {
                locations.require(caller, Operation.PLACE_TABLE, draft.folder());
            }
            return afterStaging.apply(reserved.get(), draft);
        }
        boolean managed = draft.folder().equals(managedFolder);
        TableType type = relationType.tableType(managed);
        TableStaging.Plan plan =
                new TableStaging.Plan(id, new TableDetails(type, DataFormat.ICEBERG, draft.folder()), managed);
        ObjectEntry staged;
        try {
            staged = staging.stage(caller, address, plan);
        } catch (Failure e) {
            // Whoever took the name in the meantime may have taken the folder too, and the name is the better reason.
            icebergGate.checkFree(schema, address, relationType);
            throw e;
        }
        return staging.continueOrAbandon(caller, staged, stagingTable -> afterStaging.apply(stagingTable, draft));
    }

    private LoadedRelation finish(
            Caller caller, Address address, Securable staged, MetadataDraft draft, @Nullable VendedKey key) {
        MetadataFiles.Stored stored = files.writeFirst(staged, draft);
        try {
            return governance.change(
                    () -> icebergGate.schema(caller, Operation.CREATE_TABLE, address.parent()), change -> {
                        icebergGate.checkFree(change.authorized(), address, draft.relationType());
                        checkUuidIsFree(caller, draft.uuid());
                        Securable reserved = requireStillReserved(caller, change.authorized(), staged);
                        TableDetails details =
                                reserved.details(TableDetails.class).withFormatId(draft.uuid());
                        lifecycle.promoteStagingTable(change, reserved, address.name(), details);
                        states.insert(change, staged.id(), draft.firstState(stored.file(), caller.id()));
                        return new LoadedRelation(staged.id(), stored.file(), stored.json(), key);
                    });
        } catch (RuntimeException e) {
            if (!Transactions.mayHaveCommitted(e)) {
                files.discard(staged, stored.file());
            }
            throw e;
        }
    }

    /**
     * Refuses a UUID that another table has. The refusal does not name that table, since the caller may not see it.
     *
     * @param uuid null for metadata of format version 1 that has none
     */
    void checkUuidIsFree(Caller caller, @Nullable UUID uuid) {
        if (uuid != null
                && (securables.hasFormatId(uuid)
                        || retained.withFormatId(uuid).stream()
                                .anyMatch(old -> !old.kept().isEmpty() && !mayReclaim(caller, old)))) {
            throw Failure.invalid("A table or view with the UUID " + uuid
                    + " is already in the catalog. A second one would fork it.");
        }
    }

    /** Only an admin or its former owner may register a table again that was dropped with its files kept. */
    boolean mayReclaim(Caller caller, RetainedTables.Table old) {
        Resolved metastore = gate.metastore(caller);
        return metastore.permits(Operation.ADMINISTER)
                || (old.formerOwner() != null && metastore.identities().contains(old.formerOwner()));
    }

    private Securable requireStillReserved(Caller caller, Authorized schema, Securable staged) {
        return staging.findAt(caller, staged.folder(), DataFormat.ICEBERG)
                .filter(own ->
                        own.id().equals(staged.id()) && schema.target().id().equals(own.parentId()))
                .orElseThrow(IcebergCreation::reservationIsGone);
    }

    private static Failure reservationIsGone() {
        return new Failure(ErrorCode.ABORTED, "The location's reservation has been used or dropped.");
    }
}
