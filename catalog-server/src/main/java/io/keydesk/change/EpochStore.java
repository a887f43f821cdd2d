package io.keydesk.change;

import io.keydesk.db.SqlTime;
import io.keydesk.db.cache.ChangeLog;
import java.time.Instant;
import java.time.OffsetDateTime;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads and writes the one row of the table {@code clock}, whose lock is the {@link CatalogWriteLock}. */
@Component
class EpochStore {
    record Epoch(ChangeLog.Mark mark, Instant lastChangeAt) {}

    private final JdbcClient sql;

    EpochStore(JdbcClient sql) {
        this.sql = sql;
    }

    /** Locks the row until the transaction ends. */
    Epoch lock() {
        return sql.sql("select epoch, nonce, ticked_at from clock where id = 1 for update")
                .query((row, number) -> new Epoch(
                        new ChangeLog.Mark(row.getLong(1), row.getLong(2)),
                        row.getObject(3, OffsetDateTime.class).toInstant()))
                .single();
    }

    void advanceTo(Epoch next) {
        sql.sql("update clock set epoch = ?, nonce = ?, ticked_at = ? where id = 1")
                .params(next.mark().epoch(), next.mark().nonce(), SqlTime.of(next.lastChangeAt()))
                .update();
    }
}
