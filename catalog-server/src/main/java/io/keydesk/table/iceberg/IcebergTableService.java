package io.keydesk.table.iceberg;

import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Governance;
import io.keydesk.authz.Operation;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.namespace.ObjectEntry;
import io.keydesk.namespace.ObjectLifecycle;
import io.keydesk.namespace.ObjectReader;
import io.keydesk.object.Securable;
import io.keydesk.object.SecurableStore;
import io.keydesk.storage.AccessDelegation;
import io.keydesk.storage.CopyCheck;
import io.keydesk.storage.CredentialVendor;
import io.keydesk.storage.key.Delegation;
import io.keydesk.storage.key.VendedKey;
import io.keydesk.storage.signing.SignedRequest;
import io.keydesk.storage.signing.UnsignedRequest;
import io.keydesk.table.conversion.ConversionService;
import io.keydesk.table.conversion.IcebergReads;
import io.keydesk.table.state.DeltaLog;
import io.keydesk.table.state.IcebergPointer;
import io.keydesk.table.state.TableState;
import io.keydesk.table.state.TableStateStore;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Lists, loads, renames and drops Iceberg tables and views. */
@Service
public class IcebergTableService {
    /** A storage key, with the id of the table that it opens. */
    public record Key(UUID tableId, VendedKey vended) {}

    private final IcebergGate icebergGate;
    private final Gate gate;
    private final Governance governance;
    private final ObjectReader objects;
    private final ObjectLifecycle lifecycle;
    private final TableStateStore states;
    private final MetadataFiles files;
    private final CredentialVendor vendor;
    private final AccessDelegation delegation;
    private final ConversionService conversions;
    private final SecurableStore securables;
    private final ViewRunnerCheck runners;
    private final CopyCheck copies;

    IcebergTableService(
            IcebergGate icebergGate,
            Gate gate,
            Governance governance,
            ObjectReader objects,
            ObjectLifecycle lifecycle,
            TableStateStore states,
            MetadataFiles files,
            CredentialVendor vendor,
            AccessDelegation delegation,
            ConversionService conversions,
            SecurableStore securables,
            ViewRunnerCheck runners,
            CopyCheck copies) {
        this.copies = copies;
        this.conversions = conversions;
        this.securables = securables;
        this.delegation = delegation;
        this.icebergGate = icebergGate;
        this.gate = gate;
        this.governance = governance;
        this.objects = objects;
        this.lifecycle = lifecycle;
        this.states = states;
        this.files = files;
        this.vendor = vendor;
        this.runners = runners;
    }

    public Page<ObjectEntry> list(Caller caller, Address schema, RelationType relationType, PageRequest request) {
        return IcebergGate.inNamespace(
                schema,
                () -> objects.list(
                        caller,
                        schema,
                        Kind.TABLE,
                        "Iceberg " + relationType,
                        batch -> relationType == RelationType.VIEW ? viewsAmong(caller, batch) : tablesAmong(batch),
                        request));
    }

    private List<ObjectEntry> viewsAmong(Caller caller, List<ObjectEntry> entries) {
        List<ObjectEntry> views = entries.stream()
                .filter(entry -> IcebergGate.mayBeServedAs(entry.securable(), RelationType.VIEW))
                .toList();
        IntFunction<TableState> stateAt =
                states.of(views.stream().map(view -> view.securable().id()).toList());
        return IntStream.range(0, views.size())
                .filter(i -> runners.isListed(caller, stateAt.apply(i)))
                .mapToObj(views::get)
                .toList();
    }

    /** Keeps the entries that Iceberg clients can load as tables. A Delta table is one of them with UniForm, or if it is converted. */
    private List<ObjectEntry> tablesAmong(List<ObjectEntry> entries) {
        List<ObjectEntry> candidates = entries.stream()
                .filter(entry -> IcebergGate.mayBeServedAs(entry.securable(), RelationType.TABLE))
                .toList();
        List<Securable> deltas = candidates.stream()
                .map(ObjectEntry::securable)
                .filter(table ->
                        !IcebergGate.isIceberg(table) && !table.details().showsCopy())
                .toList();
        if (deltas.isEmpty()) {
            return candidates;
        }
        List<Securable> above = securables.containersOf(deltas.get(0));
        IntFunction<TableState> stateAt =
                states.of(deltas.stream().map(Securable::id).toList());
        Set<UUID> notServed = IntStream.range(0, deltas.size())
                .filter(i -> !isServed(above, deltas.get(i), stateAt.apply(i)))
                .mapToObj(i -> deltas.get(i).id())
                .collect(Collectors.toSet());
        return candidates.stream()
                .filter(entry -> !notServed.contains(entry.securable().id()))
                .toList();
    }

    public void checkExists(Caller caller, Address address, RelationType relationType) {
        Authorized table = icebergGate.readable(caller, Operation.GET, address, relationType);
        if (!isServed(table.chain(), table.target(), states.shown(table.target()))) {
            throw RelationType.TABLE.notFound(IcebergGate.nameOf(table.address()));
        }
    }

    private static boolean isServed(List<Securable> above, Securable table, TableState state) {
        return fileOf(state).isPresent() || IcebergReads.isOn(above, table, state);
    }

    /**
     * Loads the current metadata of a table or view.
     *
     * @param refsOnly whether to leave out the snapshots that no branch or tag names
     * @param userAgent the client's, or the empty text
     */
    public LoadedRelation load(
            Caller caller,
            Address address,
            RelationType relationType,
            boolean refsOnly,
            Delegation accepted,
            String userAgent) {
        Authorized table = icebergGate.readable(caller, Operation.GET, address, relationType);
        if (!IcebergGate.isIceberg(table.target())) {
            TableState state = states.shown(table.target());
            if (table.target().details().showsCopy()) {
                copies.checkIsReadable(gate.require(table, Operation.VEND_READ));
            }
            if (fileOf(state).isEmpty() && IcebergReads.isOn(table.chain(), table.target(), state)) {
                ConversionService.Metadata converted = conversions.load(table, state, userAgent);
                return new LoadedRelation(
                        table.id(), converted.file(), converted.json(), widestAccess(table, accepted));
            }
        }
        MetadataFiles.Stored stored = files.current(table.target(), () -> file(table));
        if (stored.metadata() instanceof IcebergMetadata.OfView view) {
            runners.check(table, view.view(), states.of(table.target().id()));
        }
        String json = refsOnly && stored.metadata() instanceof IcebergMetadata.OfTable ofTable
                ? IcebergMetadata.checked(() -> ofTable.refsOnly(stored.file()).json())
                : stored.json();
        return new LoadedRelation(table.target().id(), stored.file(), json, widestAccess(table, accepted));
    }

    /** Gives the caller the widest access that it may have. It returns null for a view, and for a caller who may only see the table. */
    private @Nullable VendedKey widestAccess(Authorized table, Delegation accepted) {
        if (accepted == Delegation.NONE
                || RelationType.of(table.target()) == RelationType.VIEW
                || !table.permits(Operation.VEND_READ)) {
            return null;
        }
        return delegation.delegate(table, accepted, () -> key(table));
    }

    /**
     * Vends the widest key that the caller may have for a table.
     *
     * @param id the table that the client loaded, which it keeps reading under any later name; null to go by the
     *     address
     */
    public Key key(Caller caller, Address address, @Nullable UUID id) {
        Authorized table = requireReader(caller, address, id);
        return new Key(table.target().id(), key(table));
    }

    /** Signs a request for one of a table's files. The id has the same meaning as for a {@link #key}. */
    public SignedRequest sign(Caller caller, Address address, @Nullable UUID id, UnsignedRequest request) {
        return delegation.sign(requireReader(caller, address, id), request, IcebergTableService::checkIsIceberg);
    }

    /** Signs a request for the table in whose folder it lies. */
    public SignedRequest sign(Caller caller, UnsignedRequest request) {
        return delegation.sign(
                delegation.requireTableOf(caller, request), request, IcebergTableService::checkIsIceberg);
    }

    private static void checkIsIceberg(Authorized table) {
        if (!IcebergGate.isIceberg(table.target())) {
            throw Failure.invalid(
                    "No write is signed for a table that is not an Iceberg table. Over Iceberg it can at most be read.");
        }
    }

    private Authorized requireReader(Caller caller, Address address, @Nullable UUID id) {
        return id == null
                ? icebergGate.readable(caller, Operation.VEND_READ, address, RelationType.TABLE)
                : gate.requireById(
                                caller, Operation.VEND_READ, id, Set.of(Kind.TABLE, Kind.STAGING_TABLE), "table " + id)
                        .orElseThrow(() -> RelationType.TABLE.notFound(IcebergGate.nameOf(address)));
    }

    private VendedKey key(Authorized table) {
        boolean write = IcebergGate.isIceberg(table.target()) && vendor.mayWrite(table);
        return vendor.forObject(gate.require(table, write ? Operation.VEND_READ_WRITE : Operation.VEND_READ));
    }

    /** Renames a table or view, and moves no file. Grants on the table follow it; those on its old schema do not. */
    public void rename(Caller caller, Address from, Address to, RelationType relationType) {
        Supplier<Authorized> destination = () -> icebergGate.schema(caller, Operation.CREATE_TABLE, to.parent());
        governance.change(
                () -> {
                    Authorized table = icebergGate.writable(caller, Operation.RENAME_TABLE, from, relationType);
                    var unused = destination.get();
                    return table;
                },
                change -> {
                    Authorized schema = destination.get();
                    Optional<RelationType> holder = icebergGate.holderOfName(schema, to.name());
                    if (holder.isPresent() && !from.equals(to)) {
                        throw new Failure(
                                ErrorCode.TABLE_ALREADY_EXISTS,
                                "Cannot rename " + IcebergGate.nameOf(from) + " to " + IcebergGate.nameOf(to) + ". "
                                        + holder.get().title() + " already exists.");
                    }
                    return lifecycle.move(change, schema, to.name());
                });
    }

    /**
     * Moves a table or view to the trash. Without a purge its files are kept for good, and their owner can register
     * them again.
     */
    public void drop(Caller caller, Address address, RelationType relationType, boolean purge) {
        governance.change(
                () -> icebergGate.writable(caller, Operation.DROP, address, relationType),
                change -> purge ? lifecycle.drop(change) : lifecycle.dropAndRetain(change));
    }

    private String file(Authorized table) {
        return fileOf(states.shown(table.target()))
                .orElseThrow(() -> RelationType.TABLE.notFound(IcebergGate.nameOf(table.address())));
    }

    /** Returns the current metadata file. A Delta table has one only with UniForm. */
    private static Optional<String> fileOf(TableState state) {
        return state.icebergPointer()
                .map(IcebergPointer::file)
                .or(() -> state.deltaLog()
                        .map(DeltaLog::uniform)
                        .map(uniform -> uniform.metadataFile().literal()));
    }
}
