package io.keydesk.table.state;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.keydesk.core.Kind;
import io.keydesk.db.PlainReads;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.springframework.stereotype.Component;

/** Reads the stored states of many tables in bounded memory: ordinary ones in batches, and longer ones one at a time. */
@Component
class TableStateReader {
    private static final int MAX_WIDE_TABLES = 20_000;

    private static final int BATCH_SIZE = 200;
    private static final int WIDE_SIZE = 256 << 10;

    /**
     * This holds the sizes of the wide tables that this server has seen. H2 reads a whole row to get at any of its
     * columns, so these tables are left out of every statement about many. A size that is missing or stale costs only
     * time.
     */
    private final Cache<UUID, Integer> wideSizes = Caffeine.newBuilder()
            .maximumSize(MAX_WIDE_TABLES)
            .executor(Runnable::run)
            .build();

    private final PlainReads sql;

    TableStateReader(PlainReads sql) {
        this.sql = sql;
    }

    /**
     * Returns the rows by their index in the list, each with its JSON. They are read in batches, so ask for them in
     * order.
     *
     * @param makeRoom is told the size of a long state before it is read
     */
    IntFunction<TableStateText> rows(List<UUID> tableIds, IntConsumer makeRoom) {
        Map<UUID, TableStateText> batch = new HashMap<>();
        return index -> {
            UUID id = tableIds.get(index);
            if (tableIds.size() > 1 && !batch.containsKey(id) && !isWide(id)) {
                batch.clear();
                readBatch(tableIds.subList(index, Math.min(index + BATCH_SIZE, tableIds.size())), batch);
            }
            TableStateText known = batch.get(id);
            if (known != null && known.json() != null) {
                return known;
            }
            makeRoom.accept(known != null ? known.size() : wideSizes.asMap().getOrDefault(id, 0));
            return readAlone(id);
        };
    }

    /** Leaves out the JSON of each state that is longer than an ordinary one. */
    private void readBatch(List<UUID> tableIds, Map<UUID, TableStateText> batch) {
        List<TableStateText> rows =
                read("""
                select table_id, version, octet_length(state), case when octet_length(state) <= ? then state end
                from table_state where table_id = any(?)""", TableStateStore.ORDINARY_SIZE, withoutWide(tableIds).toArray(UUID[]::new));
        rows.forEach(row -> batch.put(row.tableId(), row));
    }

    private TableStateText readAlone(UUID tableId) {
        return read("select table_id, version, octet_length(state), state from table_state where table_id = ?", tableId)
                .stream()
                .findFirst()
                .orElseThrow(() -> Kind.TABLE.notFound(tableId + " has just been purged"));
    }

    private List<TableStateText> read(String query, Object... values) {
        List<TableStateText> rows = sql.query(
                query,
                (row, number) -> new TableStateText(
                        row.getObject(1, UUID.class), row.getLong(2), row.getInt(3), row.getString(4)),
                values);
        rows.forEach(row -> noteSize(row.tableId(), row.size()));
        return rows;
    }

    boolean isWide(UUID tableId) {
        return wideSizes.asMap().containsKey(tableId);
    }

    List<UUID> withoutWide(List<UUID> tableIds) {
        return tableIds.stream().filter(id -> !isWide(id)).toList();
    }

    void noteSize(UUID tableId, int size) {
        if (size > WIDE_SIZE) {
            wideSizes.put(tableId, size);
        } else {
            wideSizes.invalidate(tableId);
        }
    }
}
