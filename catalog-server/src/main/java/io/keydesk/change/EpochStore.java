package io.keydesk.change;

import com.google.common.collect.Comparators;
import io.keydesk.db.DeferredRows;
import io.keydesk.db.SqlTime;
import io.keydesk.db.cache.ChangeLog;
import io.keydesk.db.cache.PendingChange;
import java.time.Clock;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads and writes the one row of the table {@code clock}, whose lock is the {@link CatalogWriteLock}, and gives each change its time. */
@Component
class EpochStore {

    private static final String SELECT = "select epoch, nonce, ticked_at from clock where id = 1";

    record Epoch(ChangeLog.Mark mark, Instant lastChangeAt) {}

    private final JdbcClient sql;
    private final ChangeLog changeLog;
    private final Clock clock;

    EpochStore(JdbcClient sql, ChangeLog changeLog, Clock clock) {
        this.sql = sql;
        this.changeLog = changeLog;
        this.clock = clock;
    }

    Epoch read() {
        return query(SELECT);
    }

    /** Locks the row until the transaction ends. */
    Epoch lock() {
        return query(SELECT + " for update");
    }

    private Epoch query(String statement) {
        return sql.sql(statement)
                .query((row, number) -> new Epoch(
                        new ChangeLog.Mark(row.getLong(1), row.getLong(2)),
                        row.getObject(3, OffsetDateTime.class).toInstant()))
                .single();
    }

    /**
     * Returns the time for a change, which is later than the last one even if another replica's clock is ahead of this one's. No two
     * changes may have the same time, and those under the write lock cannot know of one that works ahead of it. So the former get even
     * microseconds, and the latter odd ones.
     */
    Instant timeAfter(Instant lastChangeAt, boolean aheadOfLock) {
        Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
        Instant later = now.isAfter(lastChangeAt) ? now : lastChangeAt.plus(1, ChronoUnit.MICROS);
        boolean isOdd = later.get(ChronoField.MICRO_OF_SECOND) % 2 == 1;
        return isOdd == aheadOfLock ? later : later.plus(1, ChronoUnit.MICROS);
    }

    /**
     * Writes all that is left of a transaction which holds the lock, and moves to the next epoch.
     *
     * @param changedAt the time of the transaction's last change
     */
    Epoch advance(Epoch last, PendingChange pending, Reach reach, Instant changedAt) {
        DeferredRows.writeAll();
        Epoch next = new Epoch(pending.follow(last.mark()), Comparators.max(changedAt, last.lastChangeAt()));
        changeLog.write(pending, reach.isWithinCatalogs(), reach.isAheadOfLock() ? changedAt : null);
        sql.sql("update clock set epoch = ?, nonce = ?, ticked_at = ? where id = 1")
                .params(next.mark().epoch(), next.mark().nonce(), SqlTime.of(next.lastChangeAt()))
                .update();
        return next;
    }
}
