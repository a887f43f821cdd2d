package io.keydesk.db.cache;

import static java.util.Objects.requireNonNull;

import io.keydesk.db.SqlTime;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/**
 * Records under each epoch the cache tags that its change made stale, so that every replica can evict just those. A
 * replica that has fallen further behind than the log reaches evicts everything.
 */
@Component
public class ChangeLog {
    private static final int EPOCHS_KEPT = 10_000;
    private static final int EPOCHS_BETWEEN_PRUNINGS = 100;
    private static final int TAG_BYTES = 16;

    /**
     * A point in the catalog's history.
     *
     * @param epoch the number that each change under the write lock raises by one
     * @param nonce a random number that tells this epoch from one of the same number that a failover or a restore undid
     */
    public record Mark(long epoch, long nonce) {
        /** The cache stands at this mark until its first validation. */
        static final Mark NONE = new Mark(-1, 0);
    }

    private final JdbcTemplate sql;

    ChangeLog(JdbcTemplate sql) {
        this.sql = sql;
    }

    /**
     * Adds the change's row, inside the change's transaction. The column of tags is null if the change made everything stale.
     *
     * @param withinCatalogs whether it changed nothing outside the catalogs that it had locked
     * @param beganAheadAt its time if it began ahead of the write lock, and otherwise null
     */
    public void write(PendingChange change, boolean withinCatalogs, @Nullable Instant beganAheadAt) {
        byte[] packed = change.eviction() instanceof Eviction.Tags stale ? pack(stale.tags()) : null;
        sql.update(
                "insert into change_log (epoch, nonce, tags, within_catalogs, began_ahead_at) values (?, ?, ?, ?, ?)",
                statement -> {
                    statement.setLong(1, change.to.epoch());
                    statement.setLong(2, change.to.nonce());
                    statement.setBytes(3, packed);
                    statement.setBoolean(4, withinCatalogs);
                    statement.setObject(
                            5, beganAheadAt == null ? null : SqlTime.of(beganAheadAt), Types.TIMESTAMP_WITH_TIMEZONE);
                });
        if (change.to.epoch() % EPOCHS_BETWEEN_PRUNINGS == 0) {
            sql.update("delete from change_log where epoch < ?", change.to.epoch() - EPOCHS_KEPT);
        }
    }

    /**
     * Tells whether each change after one mark, up to another, kept within catalogs that it had locked, and none began ahead of the write
     * lock at this time. It is false if the log no longer reaches back that far.
     */
    public boolean allKeptWithinCatalogs(Mark from, Mark to, Instant exceptBegunAt) {
        Long kept = sql.queryForObject(
                "select count(*) from change_log where epoch > ? and epoch <= ? and within_catalogs and began_ahead_at is distinct from ?",
                Long.class,
                from.epoch(),
                to.epoch(),
                SqlTime.of(exceptBegunAt));
        return requireNonNull(kept) == to.epoch() - from.epoch();
    }

    /** Returns the tags that became stale between two marks, among them the id of each changed object. It is empty if all did. */
    public Optional<Set<UUID>> staleBetween(Mark from, Mark to) {
        Eviction stale = sql.execute((Connection connection) -> between(connection, from, to));
        return stale instanceof Eviction.Tags some ? Optional.of(some.tags()) : Optional.empty();
    }

    private static byte[] pack(Set<UUID> tags) {
        ByteBuffer bytes = ByteBuffer.allocate(tags.size() * TAG_BYTES);
        for (UUID tag : tags) {
            bytes.putLong(tag.getMostSignificantBits()).putLong(tag.getLeastSignificantBits());
        }
        return bytes.array();
    }

    /**
     * Returns what became stale from one mark to another. That is everything if the log does not lead from the one to
     * the other.
     */
    static Eviction between(Connection connection, Mark from, Mark to) throws SQLException {
        if (from.equals(Mark.NONE) || to.epoch() - from.epoch() > EPOCHS_KEPT) {
            return Eviction.EVERYTHING;
        }
        Set<UUID> tags = new HashSet<>();
        long expectedEpoch = from.epoch();
        try (PreparedStatement query = connection.prepareStatement(
                "select epoch, nonce, tags from change_log where epoch between ? and ? order by epoch")) {
            query.setLong(1, from.epoch());
            query.setLong(2, to.epoch());
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    // The cache has the first row's change already. That row only proves that the history is the same.
                    boolean first = expectedEpoch == from.epoch();
                    byte[] packed = first ? new byte[0] : rows.getBytes(3);
                    if (rows.getLong(1) != expectedEpoch
                            || (first && rows.getLong(2) != from.nonce())
                            || packed == null) {
                        return Eviction.EVERYTHING;
                    }
                    for (ByteBuffer bytes = ByteBuffer.wrap(packed); bytes.hasRemaining(); ) {
                        tags.add(new UUID(bytes.getLong(), bytes.getLong()));
                    }
                    expectedEpoch++;
                }
            }
        }
        boolean complete = to.epoch() > from.epoch() && expectedEpoch == to.epoch() + 1;
        return complete ? new Eviction.Tags(tags) : Eviction.EVERYTHING;
    }
}
