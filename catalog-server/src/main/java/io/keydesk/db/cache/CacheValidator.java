package io.keydesk.db.cache;

import io.keydesk.core.Failure;
import io.keydesk.db.ConnectionPool;
import io.keydesk.db.postgres.PrimaryCheck;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.stereotype.Component;

/**
 * Brings the {@link ReadCache} up to date with the database at the start of every request, in one statement.
 *
 * <p>Every change under the write lock advances an epoch in the one row of the table {@code clock}. A request reads
 * that row. If the epoch is the one that the cache reflects, the whole cache is current. Otherwise the validator reads
 * the {@link ChangeLog} and evicts what the changes in between made stale. So whatever any replica acknowledged before
 * a request arrived, such as a revoke, holds for that request. Expiry, polling and notifications cannot promise that.
 *
 * <p>A table's commit takes no write lock and advances no epoch. Its cached state is checked against the table's own
 * version, which the same statement can read.
 *
 * <p>On PostgreSQL the statement also proves that a primary answered, and says which. Another primary may lack the last commits of
 * the one before, including those that advance no epoch, so a new {@link #generation} begins with it.
 *
 * <p>The class uses plain JDBC, because this statement is most of what a warm request costs.
 */
@Component
@DependsOnDatabaseInitialization
public class CacheValidator {
    private static final int MAX_TABLES_PER_STATEMENT = 16;
    private static final Duration MAX_WAIT_FOR_PREVIOUS_READ = Duration.ofMillis(20);
    private final ReentrantLock catchUpLock = new ReentrantLock();
    private final SharedRead<UUID, Map<UUID, Long>> sharedValidation =
            new SharedRead<>(MAX_TABLES_PER_STATEMENT, MAX_WAIT_FOR_PREVIOUS_READ, this::runValidationStatement);
    private final ConnectionPool pool;
    private final ReadCache cache;

    /** The cache reflects every change up to this mark. It is written only under {@link #catchUpLock}. */
    private volatile ChangeLog.Mark applied = ChangeLog.Mark.NONE;

    /** The start time of the primary that the cache was filled from. It is written only under {@link #catchUpLock}, and null on H2. */
    private volatile @Nullable Instant primary;

    private final AtomicLong generation = new AtomicLong();
    private volatile boolean lastStatementFailed;

    CacheValidator(ConnectionPool pool, ReadCache cache) {
        this.pool = pool;
        this.cache = cache;
    }

    /**
     * Returns a number that changes when PostgreSQL has failed over or restarted. Whoever keeps something from the database outside the
     * {@link ReadCache} must take this number before reading it, and use it only while the number is the same.
     */
    public long generation() {
        return generation.get();
    }

    /** Brings the cache up to date, and lets the current request use it. */
    public void validate() {
        var unused = joinValidation(null);
        markValidated(Map.of());
    }

    /**
     * Does what {@link #validate} does, and reads in the same statement the version of a table that the request will
     * load.
     */
    public void validateWithTable(UUID tableId) {
        Long version = joinValidation(tableId).get(tableId);
        markValidated(version == null ? Map.of() : Map.of(tableId, version));
    }

    /** Tells whether a primary answers the statement in time. */
    boolean primaryAnswers() {
        try {
            var unused = joinValidation(null);
            return true;
        } catch (Failure e) {
            return false;
        }
    }

    /** Tells, without waiting, how the latest statement of any request has ended. */
    boolean lastStatementFailed() {
        return lastStatementFailed;
    }

    /**
     * Waits for a validation statement that begins after this call. Concurrent requests share that statement.
     *
     * @param tableId the table whose version is wanted too, or null for none
     */
    private Map<UUID, Long> joinValidation(@Nullable UUID tableId) {
        try {
            return sharedValidation.read(tableId);
        } catch (SQLException | InterruptedException e) {
            lastStatementFailed = true;
            throw SharedRead.unavailable(e);
        }
    }

    private static void markValidated(Map<UUID, Long> versions) {
        RequestCacheState request = RequestCacheState.current();
        request.validated = true;
        request.confirmedVersions = versions;
    }

    /**
     * Reads the epoch and the versions of these tables, and evicts what is stale. Each table has a subquery of its own,
     * because PostgreSQL would plan a statement with an array anew each time.
     *
     * @return the version of each of the tables that exists, by its id
     */
    Map<UUID, Long> runValidationStatement(List<UUID> tableIds) throws SQLException, InterruptedException {
        // The statement serves every request that waits, so it counts against nobody's share of the pool.
        try (Connection connection = pool.getConnectionAtOnce()) {
            try {
                Map<UUID, Long> versions = validateOn(SharedRead.withTimeout(connection), tableIds);
                lastStatementFailed = false;
                return versions;
            } catch (SQLException e) {
                pool.postgres().ifPresent(postgres -> postgres.reconnectAfter(e));
                throw e;
            }
        }
    }

    private Map<UUID, Long> validateOn(Connection connection, List<UUID> tableIds)
            throws SQLException, InterruptedException {
        ChangeLog.Mark before = applied;
        boolean onPostgres = pool.postgres().isPresent();
        try (PreparedStatement query = connection.prepareStatement("select epoch, nonce"
                + ", (select version from table_state where table_id = ?)".repeat(tableIds.size())
                + (onPostgres ? ", " + PrimaryCheck.COLUMNS : "")
                + " from clock where id = 1")) {
            for (int i = 0; i < tableIds.size(); i++) {
                query.setObject(i + 1, tableIds.get(i));
            }
            try (ResultSet row = query.executeQuery()) {
                row.next();
                Instant answeredBy = onPostgres ? PrimaryCheck.primaryOf(row, tableIds.size() + 3) : null;
                ChangeLog.Mark now = new ChangeLog.Mark(row.getLong(1), row.getLong(2));
                Map<UUID, Long> versions = new HashMap<>();
                for (int i = 0; i < tableIds.size(); i++) {
                    long version = row.getLong(i + 3);
                    if (!row.wasNull()) {
                        versions.put(tableIds.get(i), version);
                    }
                }
                if (!now.equals(before) || !Objects.equals(answeredBy, primary)) {
                    catchUp(connection, before, now, answeredBy);
                }
                return versions;
            }
        }
    }

    /** Discards the table version that the request's validation read, so that {@link #versionOf} asks the database again. */
    public void forgetVersion() {
        RequestCacheState.current().confirmedVersions = Map.of();
    }

    /**
     * Does what {@link #versions} does for the one table that a request is about, in a statement that concurrent requests share. A version
     * that the request's validation read needs none.
     */
    public Map<UUID, Long> versionOf(UUID tableId) {
        Map<UUID, Long> known = RequestCacheState.current().confirmedVersions;
        return known.containsKey(tableId) ? known : joinValidation(tableId);
    }

    /** Returns the current version of each of these tables that exists. */
    public Map<UUID, Long> versions(List<UUID> tableIds) {
        try (Connection connection = SharedRead.withTimeout(pool.getConnection());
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
            throw SharedRead.unavailable(e);
        }
    }

    /** Starts to collect what the current request's change makes stale. The request has just taken the write lock. */
    public PendingChange beginChange(ChangeLog.Mark last) {
        return begin(new PendingChange(applied.equals(last), /* aheadOfLock= */ false));
    }

    /** Does what {@link #beginChange} does for a change that has just locked its catalog, and does not have the write lock yet. */
    public PendingChange beginChangeAheadOfLock() {
        var unused = joinValidation(null);
        return begin(new PendingChange(/* cacheWasCurrent= */ true, /* aheadOfLock= */ true));
    }

    private static PendingChange begin(PendingChange change) {
        RequestCacheState.current().change = change;
        return change;
    }

    /**
     * Evicts what the request's change made stale, if it began one, so that the request sees its own writes. It does so even
     * if the commit failed, because such a commit may still have happened.
     */
    public void endChange(boolean committed) {
        RequestCacheState request = RequestCacheState.current();
        PendingChange change = request.change;
        if (change == null) {
            return;
        }
        request.change = null;
        cache.evict(change.eviction());
        // Moving the mark only spares the next request a read of the change log, so it is not worth waiting for.
        if (committed && catchUpLock.tryLock()) {
            try {
                if (applied.equals(change.from)) {
                    applied = change.to;
                }
            } finally {
                catchUpLock.unlock();
            }
        }
    }

    /**
     * Evicts what became stale between the cache's mark and the database's.
     *
     * @param before the cache's mark before the statement ran
     * @param now the mark that the statement read
     * @param answeredBy the primary that the statement reached, or null on H2
     */
    private void catchUp(Connection connection, ChangeLog.Mark before, ChangeLog.Mark now, @Nullable Instant answeredBy)
            throws SQLException, InterruptedException {
        if (!catchUpLock.tryLock(SharedRead.TIMEOUT_MILLIS, TimeUnit.MILLISECONDS)) {
            throw new SQLException("Another request is still reading the change log");
        }
        try {
            // Another request may have brought the cache past this mark while this one waited for the lock.
            boolean overtaken = now.epoch() > before.epoch() && now.epoch() < applied.epoch();
            if (!Objects.equals(answeredBy, primary)) {
                cache.evict(Eviction.EVERYTHING);
                generation.incrementAndGet();
                applied = now;
                primary = answeredBy;
            } else if (!overtaken && !now.equals(applied)) {
                cache.evict(ChangeLog.between(connection, applied, now));
                applied = now;
            }
        } finally {
            catchUpLock.unlock();
        }
    }
}
