package io.keydesk.product;

import static java.util.Objects.requireNonNull;

import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Change;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Governance;
import io.keydesk.authz.Operation;
import io.keydesk.authz.Resolved;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.core.TextLimits;
import io.keydesk.object.ContainerDetails;
import io.keydesk.object.PageTokens;
import io.keydesk.object.Securable;
import io.keydesk.object.SecurableStore;
import io.keydesk.table.format.SpotCheck;
import io.keydesk.table.state.TableStateStore;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Registers and lists a product's contracts, and says whether their tables still keep them. */
@Service
public class ContractService {
    /** After this long, a list leaves the storage of its remaining tables unchecked, and says so. */
    private static final Duration MAX_STORAGE_TIME = Duration.ofSeconds(10);

    private static final String HIDDEN_NAME = "(hidden)";

    /**
     * A contract as one caller may see it.
     *
     * @param description null if it has none, or if its table is hidden
     * @param table null if none was named, or if it is dropped or hidden
     */
    public record Described(
            DataContract contract,
            @Nullable String description,
            @Nullable Address table,
            Drift drift) {}

    private record Registered(DataContract contract, DataContract.Note note) {}

    private final Gate gate;
    private final Governance governance;
    private final SecurableStore securables;
    private final TableStateStore states;
    private final ContractNoteStore notes;
    private final ContractVisibility visibility;
    private final SpotCheck spotCheck;
    private final PageTokens tokens;
    private final Clock clock;
    private final ProductRule rule;

    ContractService(
            Gate gate,
            Governance governance,
            SecurableStore securables,
            TableStateStore states,
            ContractNoteStore notes,
            ContractVisibility visibility,
            SpotCheck spotCheck,
            PageTokens tokens,
            Clock clock,
            ProductRule rule) {
        this.gate = gate;
        this.governance = governance;
        this.securables = securables;
        this.states = states;
        this.notes = notes;
        this.visibility = visibility;
        this.spotCheck = spotCheck;
        this.tokens = tokens;
        this.clock = clock;
        this.rule = rule;
    }

    /**
     * Registers a version of a contract. Registering it again, as every deployment does, can give it a new description,
     * or a table if it has none.
     *
     * @param description null to keep the description that it has, if any
     * @param table null to keep the table that it has, if any
     */
    public Described register(
            Caller caller, Address schema, DataContract wanted, @Nullable String description, @Nullable Address table) {
        TextLimits.checkLabel("description", description);
        if (table != null && !table.parent().equals(schema)) {
            throw Failure.invalid("A contract's table must lie in the " + schema.phrase() + ".");
        }
        Authorized authorized = gate.require(caller, Operation.REGISTER_CONTRACT, schema);
        checkClaimed(authorized);
        // Storage is read before the transaction, which would otherwise hold the write lock while it waited.
        TableObserver observer = new TableObserver();
        DataContract.Note given = table == null
                ? DataContract.Note.EMPTY.withDescription(description)
                : observer.observe(gate.require(caller, Operation.GET, table).target())
                        .note(description);
        Registered registered = governance.change(caller, Operation.REGISTER_CONTRACT, schema, change -> {
            checkClaimed(change.authorized());
            if (table != null
                    && !gate.require(caller, Operation.GET, table).target().id().equals(given.tableId())) {
                throw new Failure(ErrorCode.ABORTED, "Another table has taken the name in the meantime. Try again.");
            }
            return store(change, wanted, given);
        });
        if (visibility.hiddenKeys(caller, authorized.target().id()).contains(wanted.key())) {
            return hidden(registered.contract());
        }
        return describe(caller, registered.contract(), registered.note(), observer);
    }

    private static void checkClaimed(Authorized schema) {
        if (Product.of(schema.target()).isEmpty()) {
            throw new Failure(
                    ErrorCode.FAILED_PRECONDITION,
                    ProductService.notFound(schema.address()).getMessage() + " Claim it first.");
        }
    }

    private Registered store(Change change, DataContract wanted, DataContract.Note given) {
        Securable schema = change.authorized().target();
        ContainerDetails old = schema.details(ContainerDetails.class);
        Optional<DataContract> known = find(old.properties(), wanted);
        change.record(Map.of(
                "contract",
                wanted.name(),
                "version",
                wanted.version(),
                "schema_hash",
                wanted.schemaHash(),
                "new",
                known.isEmpty()));
        if (known.isPresent()) {
            return registerAgain(schema.id(), known.get(), wanted, given);
        }
        Map<String, String> properties = new LinkedHashMap<>(old.properties());
        properties.put(ContractList.PROPERTY, ContractList.with(properties, wanted));
        Map<String, String> stored =
                rule.propertiesToStore(change, change.authorized().address(), old.properties(), properties);
        securables.update(change, schema.with(old.withProperties(stored), change.stamp()));
        notes.put(schema.id(), wanted.key(), given);
        return new Registered(find(stored, wanted).orElseThrow(), given);
    }

    /**
     * Updates the note of a known version. A version whose table was dropped stays drifted whatever table is named now,
     * because a drop could otherwise hide a change.
     */
    private Registered registerAgain(UUID schemaId, DataContract known, DataContract wanted, DataContract.Note given) {
        DataContract.Note old = notes.noteOf(schemaId, known.key());
        UUID oldTableId = old.tableId();
        boolean forAnotherTable = oldTableId != null
                && given.tableId() != null
                && !oldTableId.equals(given.tableId())
                && securables.byId(oldTableId).isPresent();
        if (!known.hasHashOf(wanted) || forAnotherTable) {
            throw known.cannotChange();
        }
        DataContract.Note next = (oldTableId == null ? given : old)
                .withDescription(given.description() != null ? given.description() : old.description());
        // A deployment usually registers before the table's first write.
        // Once a later registration has seen files, they are part of the contract.
        if (Boolean.TRUE.equals(given.hadFiles())
                && Boolean.FALSE.equals(next.hadFiles())
                && Objects.equals(oldTableId, given.tableId())) {
            next = next.withFiles();
        }
        if (!next.equals(old)) {
            notes.put(schemaId, known.key(), next);
        }
        return new Registered(known, next);
    }

    /** Lists a schema's contracts in the order of their registration. */
    public Page<Described> list(Caller caller, Address schema, PageRequest request) {
        Securable target = gate.require(caller, Operation.GET, schema).target();
        List<DataContract> all =
                ContractList.parse(target.details(ContainerDetails.class).properties());
        // Contracts are only ever added at the end, so a position stays right.
        String list = "contracts of " + target.id();
        List<Integer> remainingIndexes = IntStream.range((int) tokens.number(request, list), all.size())
                .boxed()
                .toList();
        Page<Integer> page = tokens.pageByNumber(remainingIndexes, request, list, index -> index + 1L);
        return new Page<>(describe(caller, target.id(), page.map(all::get).items()), page.nextToken());
    }

    /** Lists the contracts of one table. No other table's storage is looked at. */
    public List<Described> ofTable(Caller caller, Address table) {
        UUID tableId = gate.require(caller, Operation.GET, table).target().id();
        Securable schema = gate.require(caller, Operation.GET, table.parent()).target();
        List<DataContract> all =
                ContractList.parse(schema.details(ContainerDetails.class).properties());
        Map<String, UUID> tables = all.isEmpty() ? Map.of() : notes.tableIdsByKey(schema.id());
        return describe(
                caller,
                schema.id(),
                all.stream()
                        .filter(contract -> tableId.equals(tables.get(contract.key())))
                        .toList());
    }

    private static Optional<DataContract> find(Map<String, String> properties, DataContract wanted) {
        return ContractList.parse(properties).stream()
                .filter(contract -> contract.key().equals(wanted.key()))
                .findFirst();
    }

    private List<Described> describe(Caller caller, UUID schemaId, List<DataContract> contracts) {
        if (contracts.isEmpty()) {
            return List.of();
        }
        Set<String> hiddenKeys = visibility.hiddenKeys(caller, schemaId);
        Map<String, UUID> tables = notes.tableIdsByKey(schemaId);
        TableObserver observer = new TableObserver();
        // A table's contracts are judged together, so its storage is read once and one table is held at a time.
        Map<DataContract, Described> described = new HashMap<>();
        List<DataContract> groupedByTable = new ArrayList<>(contracts);
        groupedByTable.sort(Comparator.comparing(contract -> String.valueOf(tables.get(contract.key()))));
        for (DataContract contract : groupedByTable) {
            if (hiddenKeys.contains(contract.key())) {
                described.put(contract, hidden(contract));
            } else {
                described.put(contract, describe(caller, contract, notes.noteOf(schemaId, contract.key()), observer));
            }
        }
        return contracts.stream()
                .map(contract -> requireNonNull(described.get(contract)))
                .toList();
    }

    private Described describe(Caller caller, DataContract contract, DataContract.Note note, TableObserver observer) {
        UUID id = note.tableId();
        if (id == null) {
            return new Described(contract, note.description(), null, Drift.NO_TABLE);
        }
        Resolved found = gate.lookUp(caller, id).orElse(null);
        if (found == null) {
            return new Described(contract, note.description(), null, Drift.DROPPED);
        }
        Authorized table = found.ifPermits(Operation.GET).orElse(null);
        if (table == null) {
            return hidden(contract);
        }
        return new Described(
                contract, note.description(), table.address(), Drift.of(note, observer.observe(table.target())));
    }

    private static Described hidden(DataContract contract) {
        DataContract nameless =
                new DataContract(HIDDEN_NAME, contract.version(), contract.schemaHash(), contract.registeredAt());
        return new Described(nameless, null, null, Drift.HIDDEN);
    }

    /**
     * Reads the state and the storage of tables for one request. It remembers the last table, which the next contract
     * often shares.
     */
    private final class TableObserver {
        private final Instant deadline = clock.instant().plus(MAX_STORAGE_TIME);
        private Drift.@Nullable Observed last;

        Drift.Observed observe(Securable table) {
            if (last == null || !last.table().id().equals(table.id())) {
                SpotCheck.Result storage = clock.instant().isBefore(deadline)
                        ? spotCheck.of(ownOf(table))
                        : SpotCheck.Result.unknown(
                                "the other tables of this page took all of its time. Ask for a smaller page");
                last = new Drift.Observed(ownOf(table), states.of(table.id()), storage);
            }
            return last;
        }

        /** A contract is about the table itself, also for a caller who is shown a filtered copy. Drift quotes none of its values. */
        private Securable ownOf(Securable table) {
            return table.details().showsCopy() ? securables.byId(table.id()).orElse(table) : table;
        }
    }
}
