package io.keydesk.db;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Collects the rows that a transaction adds to one table and does not read back, and writes them in one batch before it commits. The
 * transaction must be one of {@link Transactions}.
 */
public final class DeferredRows<T> {
    /** A large change writes as it goes, so that it need not keep all of its rows in memory. */
    private static final int MAX_ROWS_KEPT = 500;

    /** Holds the rows of one transaction. Spring forgets it when the transaction ends, however that ends. */
    private static final class Batch<T> implements TransactionSynchronization {
        final DeferredRows<T> table;
        final List<T> rows = new ArrayList<>();

        Batch(DeferredRows<T> table) {
            this.table = table;
        }

        void write() {
            if (!rows.isEmpty()) {
                table.writer.accept(List.copyOf(rows));
                rows.clear();
            }
        }

        @Override
        public void beforeCommit(boolean readOnly) {
            if (!rows.isEmpty()) {
                throw new IllegalStateException("A transaction would have committed without its deferred rows");
            }
        }
    }

    private final Consumer<List<T>> writer;
    private final int maxRowsKept;

    public DeferredRows(Consumer<List<T>> writer) {
        this(writer, MAX_ROWS_KEPT);
    }

    private DeferredRows(Consumer<List<T>> writer, int maxRowsKept) {
        this.writer = writer;
        this.maxRowsKept = maxRowsKept;
    }

    /** Keeps the rows however many they are, which suits a writer that takes a lock which others need. */
    public static <T> DeferredRows<T> untilCommit(Consumer<List<T>> writer) {
        return new DeferredRows<>(writer, Integer.MAX_VALUE);
    }

    public void add(T row) {
        Batch<T> batch = batchOfTransaction();
        batch.rows.add(row);
        if (batch.rows.size() == maxRowsKept) {
            batch.write();
        }
    }

    /** Writes the transaction's rows for this table now. Call it before a statement that must find them. */
    public void write() {
        batchOfTransaction().write();
    }

    /** Writes the transaction's rows for every table now. */
    public static void writeAll() {
        for (TransactionSynchronization registered : TransactionSynchronizationManager.getSynchronizations()) {
            if (registered instanceof Batch<?> batch) {
                batch.write();
            }
        }
    }

    @SuppressWarnings("unchecked") // A batch has the type of its table.
    private Batch<T> batchOfTransaction() {
        for (TransactionSynchronization registered : TransactionSynchronizationManager.getSynchronizations()) {
            if (registered instanceof Batch<?> batch && batch.table.equals(this)) {
                return (Batch<T>) batch;
            }
        }
        Batch<T> batch = new Batch<>(this);
        TransactionSynchronizationManager.registerSynchronization(batch);
        return batch;
    }
}
