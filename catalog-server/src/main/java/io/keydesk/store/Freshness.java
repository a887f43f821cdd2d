package io.keydesk.store;

import static java.util.Objects.requireNonNullElse;

import io.keydesk.domain.ErrorCode;
import io.keydesk.domain.Failure;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.stereotype.Component;

/**
 * Brings the cache up to the database at the start of every request, in one statement. So what any replica acknowledged before the request arrived holds for it. Expiry, polling and notifications cannot promise that.
 *
 * <p>It uses plain JDBC, because this statement is most of what a warm request costs.
 */
@Component
@DependsOnDatabaseInitialization
public class Freshness {
    private static final int TIMEOUT_MILLIS = 3000;
    private static final UUID NO_TABLE = new UUID(0, 0);

    private final ThreadLocal<Map<UUID, Long>> confirmedVersion = ThreadLocal.withInitial(Map::of);
    private final ReentrantLock catchingUp = new ReentrantLock();
    private final DataSource pool;
    private final ReadCache cache;
    private volatile ChangeLog.Mark applied = ChangeLog.Mark.NONE;

    Freshness(DataSource pool, ReadCache cache) {
        this.pool = pool;
        this.cache = cache;
    }

    /** @param tableId a table whose version the same statement is to confirm */
    public void confirm(@Nullable UUID tableId) {
        ChangeLog.Mark before = applied;
        try (Connection connection = connect();
                PreparedStatement query = connection.prepareStatement(
                        "select epoch, nonce, (select version from table_state where table_id = ?) from clock where id = 1")) {
            query.setObject(1, requireNonNullElse(tableId, NO_TABLE));
            try (ResultSet row = query.executeQuery()) {
                row.next();
                ChangeLog.Mark now = new ChangeLog.Mark(row.getLong(1), row.getLong(2));
                long version = row.getLong(3);
                confirmedVersion.set(tableId == null || row.wasNull() ? Map.of() : Map.of(tableId, version));
                if (!now.equals(before)) {
                    catchUp(connection, before, now);
                }
            }
        } catch (SQLException | InterruptedException e) {
            throw unavailable(e);
        }
        cache.setConfirmed(true);
    }

    /** At the end of the request. */
    public void forget() {
        cache.setConfirmed(false);
        forgetVersion();
    }

    boolean isAt(ChangeLog.Mark mark) {
        return applied.equals(mark);
    }

    void forgetVersion() {
        confirmedVersion.set(Map.of());
    }

    /** The version that was confirmed with the epoch serves once, so that a commit that tries again sees the winner. */
    Map<UUID, Long> versions(List<UUID> tableIds) {
        Map<UUID, Long> known = confirmedVersion.get();
        if (tableIds.size() == 1 && known.containsKey(tableIds.get(0))) {
            forgetVersion();
            return known;
        }
        try (Connection connection = connect();
                PreparedStatement query = connection.prepareStatement(
                        "select table_id, version from table_state where table_id = any(?)")) {
            query.setArray(1, connection.createArrayOf("uuid", tableIds.toArray(UUID[]::new)));
            Map<UUID, Long> versions = new HashMap<>(2 * tableIds.size());
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    versions.put(rows.getObject(1, UUID.class), rows.getLong(2));
                }
            }
            return versions;
        } catch (SQLException e) {
            throw unavailable(e);
        }
    }

    /** After a change of this replica's own, whose request must see it. A commit that failed may still have happened. */
    void follow(ChangeLog.Draft change, boolean committed) {
        cache.evict(change.tags());
        if (committed && catchingUp.tryLock()) {
            try {
                if (applied.equals(change.from)) {
                    applied = change.to;
                }
            } finally {
                catchingUp.unlock();
            }
        }
    }

    private void catchUp(Connection connection, ChangeLog.Mark before, ChangeLog.Mark now)
            throws SQLException, InterruptedException {
        if (!catchingUp.tryLock(TIMEOUT_MILLIS, TimeUnit.MILLISECONDS)) {
            throw new SQLException("Another request is still reading the change log");
        }
        try {
            boolean overtaken = now.epoch() > before.epoch() && now.epoch() < applied.epoch();
            if (!overtaken && !now.equals(applied)) {
                cache.evict(ChangeLog.between(connection, applied, now));
                applied = now;
            }
        } finally {
            catchingUp.unlock();
        }
    }

    private Connection connect() throws SQLException {
        Connection connection = pool.getConnection();
        try {
            connection.setNetworkTimeout(Runnable::run, TIMEOUT_MILLIS);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    private static Failure unavailable(Exception cause) {
        return new Failure(ErrorCode.UNAVAILABLE, "The database is unavailable or busy. Try again.", cause);
    }
}
