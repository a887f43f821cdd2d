package io.keydesk.table.conversion;

import io.keydesk.change.CatalogEvent;
import io.keydesk.core.StoragePath;
import io.keydesk.db.SqlBatches;
import io.keydesk.db.SqlTime;
import io.keydesk.db.StoredJson;
import io.keydesk.settings.Settings;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.EventListener;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Stores each table's latest conversion, and the lease by which one replica at a time may make the next. */
@Component
class ConversionStore {
    static final Duration LEASE = Duration.ofMinutes(2);

    /**
     * A table whose generated files are due for a clean-up.
     *
     * @param tableId null if the table was purged
     * @param keptFile null before the first clean-up
     */
    record Due(
            StoragePath folder,
            @Nullable UUID tableId,
            ConversionState state,
            @Nullable String keptFile) {}

    private final JdbcClient sql;
    private final JdbcTemplate template;
    private final Clock clock;
    private final Duration retention;

    ConversionStore(JdbcClient sql, JdbcTemplate template, Clock clock, Settings settings) {
        this.sql = sql;
        this.template = template;
        this.clock = clock;
        this.retention = settings.conversionRetention();
    }

    ConversionState of(UUID tableId) {
        return sql.sql("select state from conversion where table_id = ?")
                .param(tableId)
                .query((row, number) -> parse(row.getString(1)))
                .optional()
                .orElse(ConversionState.NONE);
    }

    private static ConversionState parse(@Nullable String state) {
        return state == null ? ConversionState.NONE : StoredJson.read(state, ConversionState.class);
    }

    /** Takes the lease. Returns false if another holder has it. */
    boolean lease(UUID tableId, StoragePath folder, UUID lease) {
        Instant now = clock.instant();
        OffsetDateTime until = SqlTime.of(now.plus(LEASE));
        int taken = sql.sql(
                        "update conversion set lease = ?, lease_until = ? where table_id = ? and (lease is null or lease_until < ?)")
                .params(lease, until, tableId, SqlTime.of(now))
                .update();
        if (taken == 0
                && sql.sql("select count(*) from conversion where table_id = ?")
                                .param(tableId)
                                .query(Long.class)
                                .single()
                        == 0) {
            try {
                taken = sql.sql("insert into conversion (folder, table_id, lease, lease_until) values (?, ?, ?, ?)")
                        .params(folder.url(), tableId, lease, until)
                        .update();
            } catch (DuplicateKeyException anotherReplicaWasFirst) {
                return false;
            }
        }
        return taken == 1;
    }

    /** Stores the result and ends the lease. Returns false, and stores nothing, if another holder has had the lease meanwhile. */
    boolean finish(UUID tableId, UUID lease, ConversionState state) {
        return sql.sql("update conversion set state = ?, lease = null,"
                                + " clean_at = coalesce(clean_at, ?) where table_id = ? and lease = ?")
                        .params(
                                StoredJson.write(state),
                                SqlTime.of(clock.instant().plus(retention)),
                                tableId,
                                lease)
                        .update()
                == 1;
    }

    /** Renews a lease that has been held without a break. */
    boolean renew(UUID tableId, UUID lease) {
        return sql.sql("update conversion set lease_until = ? where table_id = ? and lease = ?")
                        .params(SqlTime.of(clock.instant().plus(LEASE)), tableId, lease)
                        .update()
                == 1;
    }

    void release(UUID tableId, UUID lease) {
        sql.sql("update conversion set lease = null where table_id = ? and lease = ?")
                .params(tableId, lease)
                .update();
    }

    /** Returns one clean-up that is due, and puts it off, so that no other replica takes it too. */
    Optional<Due> takeDue() {
        OffsetDateTime now = SqlTime.of(clock.instant());
        return sql.sql(
                        "select folder, table_id, state, kept_file from conversion where clean_at <= ? order by clean_at limit 1")
                .param(now)
                .query((row, number) -> new Due(
                        StoragePath.ofUrl(row.getString(1)),
                        row.getObject(2, UUID.class),
                        parse(row.getString(3)),
                        row.getString(4)))
                .optional()
                .filter(due -> sql.sql("update conversion set clean_at = ? where folder = ? and clean_at <= ?")
                                .params(now.plus(retention), due.folder().url(), now)
                                .update()
                        == 1);
    }

    /** Notes the file that the next clean-up must spare. If it was spared already and is still current, no clean-up is left to do. */
    void keep(Due due, String currentFile) {
        if (currentFile.equals(due.keptFile())) {
            sql.sql("update conversion set clean_at = null where folder = ? and state like ?")
                    .params(due.folder().url(), "%" + currentFile + "%")
                    .update();
        } else {
            sql.sql("update conversion set kept_file = ?, clean_at = ? where folder = ?")
                    .params(
                            currentFile,
                            SqlTime.of(clock.instant().plus(retention)),
                            due.folder().url())
                    .update();
        }
    }

    void forget(Due due) {
        sql.sql("delete from conversion where folder = ?")
                .param(due.folder().url())
                .update();
    }

    void forget(UUID tableId) {
        sql.sql("delete from conversion where table_id = ?").param(tableId).update();
    }

    @EventListener
    void on(CatalogEvent.ObjectsPurged event) {
        SqlBatches.update(
                template,
                "update conversion set table_id = null, state = null, lease = null, clean_at = current_timestamp where table_id = any(?)",
                event.ids());
    }
}
