package io.keydesk.store;

import static java.util.Objects.requireNonNull;

import io.keydesk.domain.Details;
import io.keydesk.domain.Kind;
import io.keydesk.domain.TableState;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.stereotype.Repository;

/** Tables' columns and properties. They have rows of their own, so that deciding access never loads them. */
@Repository
public class TableStates {
    private final TableStateRows rows;
    private final EntityManager entities;

    private final SecurableRows securables;

    TableStates(TableStateRows rows, SecurableRows securables, EntityManager entities) {
        this.securables = securables;
        this.rows = rows;
        this.entities = entities;
    }

    public TableState of(UUID tableId) {
        return requireNonNull(of(List.of(tableId)).get(tableId));
    }

    public Map<UUID, TableState> of(Collection<UUID> tableIds) {
        return tableIds.isEmpty()
                ? Map.of()
                : rows.findByTableIdIn(tableIds).stream()
                        .collect(Collectors.toMap(
                                row -> row.tableId, row -> StoredJson.read(row.state, TableState.class)));
    }

    public void insert(UUID tableId, TableState state) {
        TableStateRow row = new TableStateRow();
        row.tableId = tableId;
        row.state = StoredJson.write(state);
        entities.persist(row);
    }

    /** Keeps other commits out until the transaction ends, and a drop too: a commit to a dropped table would be lost. */
    public TableState lock(UUID tableId) {
        TableStateRow row = entities.find(TableStateRow.class, tableId, LockModeType.PESSIMISTIC_WRITE);
        var unused = lockedDetails(tableId);
        return StoredJson.read(row.state, TableState.class);
    }

    public Details.Table lockedDetails(UUID tableId) {
        return StoredJson.read(
                securables
                        .lockDetails(tableId)
                        .orElseThrow(() -> Kind.TABLE.notFound(tableId + " has just been dropped")),
                Details.Table.class);
    }

    /** Replaces a state that this transaction has locked. */
    public void replace(UUID tableId, TableState state) {
        TableStateRow row = entities.find(TableStateRow.class, tableId);
        row.version++;
        row.state = StoredJson.write(state);
    }
}
