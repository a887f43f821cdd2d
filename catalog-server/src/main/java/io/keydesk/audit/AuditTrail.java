package io.keydesk.audit;

import io.keydesk.change.AuditEvent;
import io.keydesk.change.CatalogEvent;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.db.DeferredRows;
import io.keydesk.request.FairBacklog;
import io.keydesk.request.RequestOrigin;
import io.keydesk.request.RequestScope;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.event.EventListener;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Writes audit rows. A change's row joins the change's transaction. Vends and denials have no transaction, so one
 * thread commits their rows in groups: whatever arrived during the last commit, with no timer. Keys never queue behind
 * denials, and callers' denials take turns, so one caller's flood of refusals neither delays nor displaces the rows of
 * the others.
 */
@Component
public class AuditTrail {
    private static final Logger LOG = LoggerFactory.getLogger(AuditTrail.class);
    private static final int MAX_KEYS_PER_GROUP = 500;

    /** A group takes few denials, because a key that arrives during a commit waits for it. */
    private static final int MAX_DENIALS_PER_GROUP = 32;

    /** A caller with more denials than this still unwritten gets its next refusal only once that is written. */
    private static final int MAX_UNWRITTEN_DENIALS_PER_CALLER = 100;

    /**
     * A refused caller is charged roughly what it costs to store a row in all of its indexes, and for H2 to reclaim the
     * pages that this replaces.
     */
    private static final Duration COST_OF_A_DENIAL = Duration.ofMillis(2);

    private static final int MAX_UNWRITTEN_DENIALS = 10_000;
    private static final long MAX_COMMIT_SECONDS = 10;

    private record PendingRow(AuditEvent event, RequestOrigin.Client client, CompletableFuture<Boolean> committed) {
        PendingRow(AuditEvent event) {
            this(event, RequestOrigin.current(), new CompletableFuture<>());
        }
    }

    private final BlockingQueue<PendingRow> unwrittenKeys = new LinkedBlockingQueue<>();
    private final FairBacklog<PendingRow> unwrittenDenials = new FairBacklog<>(MAX_UNWRITTEN_DENIALS);
    private final DeferredRows<AuditRow> rowsOfChanges = new DeferredRows<>(this::insertInTransaction);
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private final JdbcTemplate sql;
    private final TransactionTemplate transaction;

    private final AuditLog log;
    private final LastUseStore uses;
    private final Counter denials;
    private final Counter vends;
    private final Executor writer;

    AuditTrail(
            JdbcTemplate sql,
            DataSource pool,
            AuditLog log,
            LastUseStore uses,
            MeterRegistry metrics,
            @Qualifier(AuditWriterThread.NAME) Executor writer) {
        this.sql = sql;
        this.transaction = new TransactionTemplate(new DataSourceTransactionManager(pool));
        this.log = log;
        this.uses = uses;
        this.denials = metrics.counter("keydesk.denials");
        this.vends = metrics.counter("keydesk.vends");
        this.writer = writer;
    }

    /** Adds the row to the running transaction, so that both commit or neither does. */
    @EventListener
    void addToTransaction(CatalogEvent.Audited audited) {
        rowsOfChanges.add(AuditRow.of(audited.event(), RequestOrigin.current()));
    }

    private void insertInTransaction(List<AuditRow> rows) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                rows.forEach(AuditTrail.this::reportStored);
            }
        });
        try {
            AuditRow.insert(sql, rows);
        } catch (DataAccessException e) {
            throw new Failure(
                    ErrorCode.UNAVAILABLE, "The audit row could not be written, so nothing was changed. Try again.", e);
        }
    }

    /**
     * Records a vend. It returns once the row is committed, and fails if it was not, so that no key leaves without its
     * row.
     */
    public void commit(AuditEvent event) {
        PendingRow entry = new PendingRow(event);
        unwrittenKeys.add(entry);
        wakeWriter();
        if (!awaitCommit(entry.committed())) {
            throw new Failure(
                    ErrorCode.UNAVAILABLE, "The audit row could not be written, so no key is released. Try again.");
        }
    }

    private static boolean awaitCommit(CompletableFuture<Boolean> row) {
        try {
            return row.get(MAX_COMMIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } catch (ExecutionException | TimeoutException e) {
            return false;
        }
    }

    /**
     * Records a denial. It waits only to slow a flood down to the pace of the database, and never inside a
     * transaction. A row that cannot be stored goes to the log instead.
     */
    public void recordDenial(AuditEvent event) {
        if (RequestScope.ticket().runsAgainIfRefused()) {
            return;
        }
        denials.increment();
        RequestScope.ticket().charge(COST_OF_A_DENIAL);
        String caller = event.stamp().by();
        PendingRow entry = new PendingRow(event);
        unwrittenDenials.add(caller, entry).ifPresent(AuditTrail::giveUp);
        wakeWriter();
        if (unwrittenDenials.sizeOf(caller) > MAX_UNWRITTEN_DENIALS_PER_CALLER
                && !TransactionSynchronizationManager.isActualTransactionActive()) {
            var unused = awaitCommit(entry.committed());
        }
    }

    private void wakeWriter() {
        if (!scheduled.getAndSet(true)) {
            writer.execute(() -> {
                scheduled.set(false);
                for (List<PendingRow> group = nextGroup(); !group.isEmpty(); group = nextGroup()) {
                    commitGroup(group);
                }
            });
        }
    }

    private List<PendingRow> nextGroup() {
        List<PendingRow> group = new ArrayList<>();
        unwrittenKeys.drainTo(group, MAX_KEYS_PER_GROUP);
        group.addAll(unwrittenDenials.take(MAX_DENIALS_PER_GROUP));
        return group;
    }

    private void commitGroup(List<PendingRow> group) {
        try {
            List<AuditRow> rows = group.stream()
                    .map(entry -> AuditRow.of(entry.event(), entry.client()))
                    .toList();
            try {
                store(rows);
            } catch (DuplicateKeyException anotherReplicaWasFirst) {
                store(rows);
            }
            group.forEach(entry -> entry.committed().complete(true));
            rows.forEach(this::reportStored);
        } catch (RuntimeException e) {
            LOG.error(
                    "Could not write {} audit rows: {}",
                    group.size(),
                    NestedExceptionUtils.getMostSpecificCause(e).toString());
            group.forEach(AuditTrail::giveUp);
        }
    }

    private void store(List<AuditRow> rows) {
        transaction.executeWithoutResult(status -> {
            AuditRow.insert(sql, rows);
            uses.note(rows);
        });
    }

    private void reportStored(AuditRow row) {
        if (row.keyExpiresAt != null) {
            vends.increment();
        }
        log.write(row);
    }

    private static void giveUp(PendingRow entry) {
        entry.committed().complete(false);
        if (entry.event().outcome() == AuditEvent.Outcome.DENIED) {
            LOG.warn("A denial is missing from the audit trail: {}", entry.event());
        }
    }
}
