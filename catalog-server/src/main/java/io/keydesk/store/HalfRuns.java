package io.keydesk.store;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** What a run has said so far, where its inputs and its outputs come in different events. */
@Component
public class HalfRuns {
    private static final Duration KEPT = Duration.ofDays(2);

    /**
     * One event's tables. It is stored as JSON.
     *
     * @param inputs each with whether the sender could not see it
     */
    public record Half(Instant time, Map<UUID, Boolean> inputs, List<UUID> outputs) {}

    private final JdbcTemplate sql;

    HalfRuns(JdbcTemplate sql) {
        this.sql = sql;
    }

    /** Outside a transaction, so that of two events at once at least one finds the other. */
    public void add(UUID senderId, String runId, Half half) {
        sql.update(
                "delete from lineage_half where received_at < ?",
                GrantQueries.time(Instant.now().minus(KEPT)));
        sql.update(
                "insert into lineage_half (run, details, received_at) values (?, ?, ?)",
                key(senderId, runId),
                StoredJson.write(half),
                GrantQueries.time(Instant.now()));
    }

    public List<Half> of(UUID senderId, String runId) {
        return sql.query(
                "select details from lineage_half where run = ?",
                (row, number) -> StoredJson.read(row.getString(1), Half.class),
                key(senderId, runId));
    }

    /** No sender can add to another's run. */
    private static String key(UUID senderId, String runId) {
        return Secrets.hash(senderId + runId);
    }
}
