package io.keydesk.product;

import io.keydesk.access.Caller;
import io.keydesk.access.Gate;
import io.keydesk.access.Governance;
import io.keydesk.access.Operation;
import io.keydesk.domain.Address;
import io.keydesk.domain.DataContract;
import io.keydesk.domain.Details;
import io.keydesk.domain.ErrorCode;
import io.keydesk.domain.Failure;
import io.keydesk.domain.Product;
import io.keydesk.domain.Securable;
import io.keydesk.domain.Text;
import io.keydesk.namespace.ContractList;
import io.keydesk.namespace.ProductRule;
import io.keydesk.store.ContractNotes;
import io.keydesk.store.Securables;
import io.keydesk.store.TableStates;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** A product's contracts, and whether their tables still keep them. */
@Service
public class Contracts {
    /** The table and its drift are null unless one is named that the caller may see. A dropped one has drifted, and has no name. */
    public record Described(
            DataContract contract,
            @Nullable String description,
            @Nullable Address table,
            @Nullable Boolean drifted) {}

    private final Gate gate;
    private final Governance governance;
    private final Securables securables;
    private final TableStates states;
    private final ContractNotes notes;

    Contracts(Gate gate, Governance governance, Securables securables, TableStates states, ContractNotes notes) {
        this.gate = gate;
        this.governance = governance;
        this.securables = securables;
        this.states = states;
        this.notes = notes;
    }

    /** Registering a version again, as every deployment does, changes nothing. */
    public Described register(
            Caller caller, Address schema, DataContract wanted, @Nullable String description, @Nullable Address table) {
        Text.checkLabel("description", description);
        if (table != null && !table.parent().equals(schema)) {
            throw Failure.invalid("A contract's table must lie in the " + schema.phrase() + ".");
        }
        return governance.change(caller, Operation.REGISTER_CONTRACT, schema, change -> {
            Securable target = change.authorized().target();
            Details.Container old = target.details(Details.Container.class);
            if (Product.of(target).isEmpty()) {
                throw new Failure(
                        ErrorCode.FAILED_PRECONDITION, Products.notFound(schema).getMessage() + " Claim it first.");
            }
            UUID tableId = table == null
                    ? null
                    : gate.require(caller, Operation.GET, table).target().id();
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
                DataContract.Note note = notes.of(target.id()).get(wanted.key());
                boolean forAnotherTable = tableId != null
                        && Optional.ofNullable(note)
                                .map(DataContract.Note::tableId)
                                .flatMap(securables::byId)
                                .filter(noted -> !noted.id().equals(tableId))
                                .isPresent();
                if (!known.get().hasHashOf(wanted) || forAnotherTable) {
                    throw known.get().frozen();
                }
                return describe(caller, known.get(), note);
            }
            Map<String, String> properties = new LinkedHashMap<>(old.properties());
            properties.put(ContractList.PROPERTY, ContractList.plus(properties, wanted));
            Map<String, String> stored = ProductRule.apply(
                    schema, old.properties(), properties, change.stamp().at());
            securables.update(target.with(old.withProperties(stored), change.stamp()));
            DataContract.Note note =
                    new DataContract.Note(description, tableId, tableId == null ? List.of() : columns(tableId));
            notes.add(target.id(), wanted.key(), note);
            return describe(caller, find(stored, wanted).orElseThrow(), note);
        });
    }

    public List<Described> list(Caller caller, Address schema) {
        Securable found = gate.require(caller, Operation.GET, schema).target();
        Map<String, DataContract.Note> byKey = notes.of(found.id());
        return ContractList.in(found.details(Details.Container.class).properties()).stream()
                .map(contract -> describe(caller, contract, byKey.get(contract.key())))
                .toList();
    }

    private static Optional<DataContract> find(Map<String, String> properties, DataContract wanted) {
        return ContractList.in(properties).stream()
                .filter(contract -> contract.key().equals(wanted.key()))
                .findFirst();
    }

    private Described describe(Caller caller, DataContract contract, DataContract.@Nullable Note note) {
        UUID id = note == null ? null : note.tableId();
        if (note == null || id == null) {
            return new Described(contract, note == null ? null : note.description(), null, null);
        }
        return gate.lookUp(caller, id)
                .map(table -> table.permits(Operation.GET)
                        ? new Described(
                                contract,
                                note.description(),
                                table.address(),
                                !columns(id).equals(note.columns()))
                        : new Described(contract, note.description(), null, null))
                .orElse(new Described(contract, note.description(), null, true));
    }

    /** A comment is no part of a contract. */
    private List<String> columns(UUID tableId) {
        return states.of(tableId).columns().stream()
                .map(column -> column.name() + "\n" + column.typeText() + (column.nullable() ? "" : " not null"))
                .toList();
    }
}
