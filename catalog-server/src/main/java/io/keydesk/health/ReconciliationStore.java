package io.keydesk.health;

import io.keydesk.core.Stamp;
import io.keydesk.db.SqlTime;
import io.keydesk.db.StoredJson;
import io.keydesk.db.Transactions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.SqlArrayValue;
import org.springframework.stereotype.Component;

/** Stores reconciliations and their findings. They are in the database, so that any replica can answer for one. */
@Component
class ReconciliationStore {
    /** The server that runs a scan says this often that it is still there. */
    static final int HEARTBEAT_SECONDS = 10;

    static final String SERVER_STOPPED = "The server that ran it has stopped. Start another.";

    /** A running scan is shown as failed when its server has sent no heartbeat for this long. */
    private static final Duration MAX_SILENCE = Duration.ofSeconds(6L * HEARTBEAT_SECONDS);

    private static final Duration RETENTION = Duration.ofDays(30);

    private static final String SELECT_SCANS = """
            select id, within_id, state, failure, started_by, started_at, alive_at, tables_scanned, bytes_reclaimed, not_checked
            from reconciliation\s""";

    private final JdbcClient sql;
    private final JdbcTemplate template;
    private final Transactions transactions;
    private final Clock clock;

    ReconciliationStore(JdbcClient sql, JdbcTemplate template, Transactions transactions, Clock clock) {
        this.sql = sql;
        this.template = template;
        this.transactions = transactions;
        this.clock = clock;
    }

    /** Adds a running scan in the caller's transaction, and deletes the scans whose retention has ended. */
    UUID add(UUID withinId, Stamp stamp) {
        sql.sql("delete from reconciliation where started_at < ?")
                .param(SqlTime.of(stamp.at().minus(RETENTION)))
                .update();
        UUID id = UUID.randomUUID();
        OffsetDateTime now = SqlTime.of(stamp.at());
        sql.sql("""
                insert into reconciliation (id, within_id, state, started_by, started_at, alive_at, tables_scanned, bytes_reclaimed)
                values (?, ?, ?, ?, ?, ?, 0, 0)""")
                .params(id, withinId, Reconciliation.State.RUNNING.name(), stamp.by(), now, now)
                .update();
        return id;
    }

    Optional<Reconciliation> byId(UUID id) {
        return sql.sql(SELECT_SCANS + "where id = ?")
                .param(id)
                .query((row, number) -> reconciliation(row))
                .optional();
    }

    /** Returns the ids of the catalogs and schemas of which a scan is kept. */
    List<UUID> scannedContainers() {
        return sql.sql("select distinct within_id from reconciliation")
                .query((row, number) -> row.getObject(1, UUID.class))
                .list();
    }

    /** Returns the scans of these containers that were started before a time, the newest first. */
    List<Reconciliation> startedBefore(Set<UUID> containerIds, Instant time, int limit) {
        return sql.sql(SELECT_SCANS + "where within_id = any(?) and started_at < ? order by started_at desc limit ?")
                .params(new SqlArrayValue("uuid", containerIds.toArray()), SqlTime.of(time), limit)
                .query((row, number) -> reconciliation(row))
                .list();
    }

    private Reconciliation reconciliation(ResultSet row) throws SQLException {
        Reconciliation.State state = Reconciliation.State.valueOf(row.getString("state"));
        Instant aliveAt = row.getObject("alive_at", OffsetDateTime.class).toInstant();
        Instant startedAt = row.getObject("started_at", OffsetDateTime.class).toInstant();
        boolean abandoned = state == Reconciliation.State.RUNNING
                && aliveAt.plus(MAX_SILENCE).isBefore(clock.instant());
        return new Reconciliation(
                row.getObject("id", UUID.class),
                row.getObject("within_id", UUID.class),
                abandoned ? Reconciliation.State.FAILED : state,
                abandoned ? SERVER_STOPPED : row.getString("failure"),
                new Stamp(row.getString("started_by"), startedAt),
                row.getLong("tables_scanned"),
                row.getLong("bytes_reclaimed"),
                notChecked(row.getString("not_checked"), state));
    }

    /** Reads the stored sentences. The column is null until a scan is done, and for every scan of an earlier release. */
    private static List<String> notChecked(@Nullable String json, Reconciliation.State state) {
        if (json != null) {
            return List.of(StoredJson.read(json, String[].class));
        }
        if (state == Reconciliation.State.DONE) {
            return List.of("An earlier release made this scan. "
                    + "It did not look for missing data files or at the types of columns.");
        }
        return List.of();
    }

    /** Counts the findings that no apply has settled. */
    long countOpen(UUID id) {
        String query = "select count(*) from finding where reconciliation_id = ? and settled = false";
        return sql.sql(query).param(id).query(Long.class).single();
    }

    /** Counts the findings that an apply has tried, and left as they were. */
    long countSpared(UUID id) {
        return sql.sql("""
                select count(*) from finding
                where reconciliation_id = ? and outcome is not null and settled = false""").param(id).query(Long.class).single();
    }

    /** Returns findings in the order in which they were made. Their ids are positive, so 0 starts with the first. */
    List<Reconciliation.Item> findings(UUID id, long afterFindingId, int limit) {
        return sql.sql("""
                select id, details, outcome, settled from finding
                where reconciliation_id = ? and id > ? order by reconciliation_id, id limit ?""")
                .params(id, afterFindingId, limit)
                .query((row, number) -> new Reconciliation.Item(
                        row.getLong("id"),
                        StoredJson.read(row.getString("details"), Finding.class),
                        row.getString("outcome"),
                        row.getBoolean("settled")))
                .list();
    }

    void addProgress(UUID id, int tablesScanned, List<Finding> findings) {
        withRowLock(id, () -> {
            sql.sql("update reconciliation set tables_scanned = tables_scanned + ?, alive_at = ? where id = ?")
                    .params(tablesScanned, SqlTime.of(clock.instant()), id)
                    .update();
            template.batchUpdate(
                    "insert into finding (reconciliation_id, details, settled) values (?, ?, false)",
                    findings.stream()
                            .map(finding -> new Object[] {id, StoredJson.write(finding)})
                            .toList());
        });
    }

    void heartbeat(UUID id) {
        addProgress(id, 0, List.of());
    }

    void finish(UUID id, List<String> notChecked) {
        withRowLock(
                id,
                () -> sql.sql("update reconciliation set state = ?, not_checked = ? where id = ?")
                        .params(Reconciliation.State.DONE.name(), StoredJson.write(notChecked), id)
                        .update());
    }

    void fail(UUID id, String why) {
        withRowLock(
                id,
                () -> sql.sql("update reconciliation set state = ?, failure = ? where id = ?")
                        .params(Reconciliation.State.FAILED.name(), why, id)
                        .update());
    }

    /**
     * Records what an apply did about a finding. Of two applies at once, only the first to settle the finding sets its
     * outcome and counts its bytes.
     */
    void recordOutcome(UUID id, long findingId, FindingRepairer.Outcome outcome) {
        withRowLock(id, () -> {
            int updated = sql.sql("update finding set outcome = ?, settled = ? where id = ? and settled = false")
                    .params(outcome.text(), outcome.settled(), findingId)
                    .update();
            if (updated > 0) {
                sql.sql("update reconciliation set bytes_reclaimed = bytes_reclaimed + ? where id = ?")
                        .params(outcome.bytes(), id)
                        .update();
            }
        });
    }

    /** Runs the statements in one transaction that holds the reconciliation's row, so that its writers take turns. */
    private void withRowLock(UUID id, Runnable statements) {
        transactions.run(() -> {
            sql.sql("select id from reconciliation where id = ? for update")
                    .param(id)
                    .query()
                    .singleValue();
            statements.run();
            return id;
        });
    }
}
