package io.keydesk.table;

import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Change;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Governance;
import io.keydesk.authz.Operation;
import io.keydesk.core.Address;
import io.keydesk.core.Failure;
import io.keydesk.core.TextLimits;
import io.keydesk.namespace.ObjectEdit;
import io.keydesk.namespace.ObjectEntry;
import io.keydesk.namespace.ObjectLifecycle;
import io.keydesk.namespace.ObjectReader;
import io.keydesk.namespace.PropertyEdit;
import io.keydesk.object.Securable;
import io.keydesk.table.column.Column;
import io.keydesk.table.delta.CatalogManagedRules;
import io.keydesk.table.delta.DeltaColumnRefresher;
import io.keydesk.table.delta.DeltaTableService;
import io.keydesk.table.state.DataFormat;
import io.keydesk.table.state.TableDetails;
import io.keydesk.table.state.TableEntry;
import io.keydesk.table.state.TableQueue;
import io.keydesk.table.state.TableState;
import io.keydesk.table.state.TableStateStore;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Reads, changes and drops tables and views. */
@Service
public class TableService {

    private final Gate gate;
    private final Governance governance;
    private final ObjectReader objects;
    private final ObjectLifecycle lifecycle;
    private final TableStateStore states;
    private final DeltaColumnRefresher columnRefresher;
    private final TableQueue queue;

    TableService(
            Gate gate,
            Governance governance,
            ObjectReader objects,
            ObjectLifecycle lifecycle,
            TableStateStore states,
            DeltaColumnRefresher columnRefresher,
            TableQueue queue) {
        this.gate = gate;
        this.governance = governance;
        this.objects = objects;
        this.lifecycle = lifecycle;
        this.states = states;
        this.columnRefresher = columnRefresher;
        this.queue = queue;
    }

    public TableEntry get(Caller caller, Address address) {
        return withState(objects.get(caller, address));
    }

    /** Returns false only where a get would answer 404. Any other refusal is thrown. */
    public boolean exists(Caller caller, Address address) {
        try {
            gate.require(caller, Operation.GET, address);
            return true;
        } catch (Failure e) {
            if (e.code().status() == 404) {
                return false;
            }
            throw e;
        }
    }

    /**
     * Changes a table's name, owner, comment, properties or columns. A rename changes one row, and moves no file.
     *
     * @param properties replace the earlier ones, unless they are null or empty
     * @param columns replace the earlier ones, unless they are empty
     */
    public TableEntry update(
            Caller caller,
            Address address,
            ObjectEdit edit,
            @Nullable Map<String, String> properties,
            List<Column> columns) {
        Map<String, String> given = TextLimits.properties(properties);
        Operation operation = edit.newName() != null
                ? Operation.RENAME_TABLE
                : edit.operation(!given.isEmpty() || !columns.isEmpty());
        return revise(caller, operation, address, edit, (change, old) -> {
            if (!given.isEmpty() || !columns.isEmpty()) {
                gate.requireUnrestricted(change.authorized());
            }
            return old.revised(
                    columns.isEmpty()
                            ? old.columns()
                            : nextColumns(change.authorized().target(), old, columns),
                    given.isEmpty() ? old.properties() : nextProperties(old, given),
                    edit.commentOr(old.comment()),
                    change.stamp());
        });
    }

    public TableEntry editProperty(Caller caller, Address address, PropertyEdit edit) {
        return revise(caller, Operation.UPDATE, address, ObjectEdit.NONE, (change, old) -> {
            gate.requireUnrestricted(change.authorized());
            TableState next = old.revised(
                    old.columns(), nextProperties(old, edit.applyTo(old.properties())), old.comment(), change.stamp());
            edit.checkHonouredBy(next.properties(), "it belongs to the table's Delta log, or it could hold a secret.");
            return next;
        });
    }

    private TableEntry revise(
            Caller caller,
            Operation operation,
            Address address,
            ObjectEdit edit,
            BiFunction<Change, TableState, TableState> revision) {
        UUID id = gate.require(caller, operation, address).target().id();
        TableEntry revised = queue.inTurn(
                Set.of(id),
                () -> governance.change(caller, operation, address, change -> applyRevision(change, edit, revision)));
        ObjectEntry own = revised.entry();
        return new TableEntry(
                new ObjectEntry(objects.shownTo(caller, own.securable()), own.address(), own.owner()), revised.state());
    }

    private TableEntry applyRevision(
            Change change, ObjectEdit edit, BiFunction<Change, TableState, TableState> revision) {
        Securable table = change.authorized().target();
        queue.lockRows(Set.of(table.id()));
        TableState old = states.lock(table.id()).state();
        TableState next = revision.apply(change, old);
        if (!next.equals(old)) {
            states.replace(change, table.id(), next);
        }

        return new TableEntry(lifecycle.update(change, edit, table.details()), next);
    }

    /** A Delta log or Iceberg metadata decides its table's columns, and would contradict any others. */
    private static List<Column> nextColumns(Securable table, TableState old, List<Column> given) {
        DataFormat format = table.details(TableDetails.class).format();
        if ((format == DataFormat.DELTA || format == DataFormat.ICEBERG) && !given.equals(old.columns())) {
            throw Failure.invalid("The columns of a table in the format " + format
                    + " change only with a commit, such as an engine's ALTER TABLE.");
        }
        return given;
    }

    /**
     * Refuses to change a property that the table's log or metadata file also holds, since the two would then disagree.
     */
    private static Map<String, String> nextProperties(TableState old, Map<String, String> given) {
        if (old.icebergPointer().isPresent()) {
            throw Failure.invalid("The properties of an Iceberg table or view change only with an Iceberg commit.");
        }
        if (old.deltaLog().isEmpty()) {
            return given;
        }
        Map<String, String> next = new LinkedHashMap<>(old.properties());
        next.keySet().removeIf(key -> !CatalogManagedRules.belongsToTheLog(key));
        given.forEach((key, value) -> {
            if (CatalogManagedRules.belongsToTheLog(key) && !value.equals(next.get(key))) {
                throw Failure.invalid("The property " + Failure.quote(key)
                        + " of a catalog-managed table changes only with a Delta commit.");
            }
            next.put(key, value);
        });
        return next;
    }

    /** Reads a Delta table's columns from its log now, and returns the table with them. */
    public TableEntry refresh(Caller caller, Address address) {
        Authorized table = DeltaTableService.requireDelta(gate.require(caller, Operation.REFRESH, address));
        columnRefresher.refresh(table.target(), table.address(), caller.actor());
        return get(caller, address);
    }

    public void drop(Caller caller, Address address) {
        governance.change(caller, Operation.DROP, address, lifecycle::drop);
    }

    private TableEntry withState(ObjectEntry entry) {
        return new TableEntry(entry, states.shown(entry.securable()));
    }
}
