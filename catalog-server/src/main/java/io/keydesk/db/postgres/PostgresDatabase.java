package io.keydesk.db.postgres;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGProperty;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/**
 * Makes the pool's connections to PostgreSQL, and only to a primary.
 *
 * <p>The driver can look for the primary too, with {@code targetServerType}, but it remembers for ten seconds that a host was a
 * standby, believes what a pooler once heard from a standby, and returns to the URL's first host even if that is an old primary
 * which nobody has fenced. This class asks each host anew, and stays with the one that it has for as long as that is a primary.
 */
public final class PostgresDatabase extends AbstractDataSource {
    private static final Logger LOG = LoggerFactory.getLogger(PostgresDatabase.class);

    /** A silent host delays the search for the new primary by this long. */
    private static final Duration LOGIN_TIMEOUT = Duration.ofSeconds(3);

    /** The first connections also load the driver's classes, and nobody waits for them yet. */
    private static final Duration LOGIN_TIMEOUT_AT_START = Duration.ofSeconds(10);

    private static final Duration PAUSE_BETWEEN_SEARCHES = Duration.ofMillis(250);
    private static final Duration MAX_IDLE_IN_TRANSACTION = Duration.ofSeconds(15);
    private static final Duration MAX_WAIT_FOR_ANSWER = Duration.ofSeconds(30);

    /** Flyway holds its lock in a transaction that stays idle while another connection runs the migration. */
    private static final Duration MAX_MIGRATION_TIME = Duration.ofHours(1);

    /** These SQL states mean no connection, a server that is starting or stopping, and a standby. */
    private static final String FAILOVER_STATES = "08.*|57P0[123]|25006";

    private final HikariDataSource pool;
    private final Timeouts timeouts;

    /** This holds each open connection, with the primary that it reached last. Only through a pooler can that change. */
    private final Map<Connection, AtomicReference<Instant>> primaries = new ConcurrentHashMap<>();

    private volatile @Nullable String currentHost;

    private PostgresDatabase(HikariDataSource pool, Timeouts timeouts) {
        this.pool = pool;
        this.timeouts = timeouts;
    }

    /** The pool's URL, user and driver properties are read for each connection, because they are bound after this call. */
    public static PostgresDatabase of(HikariDataSource pool, Duration lockTimeout) {
        return new PostgresDatabase(pool, new Timeouts(lockTimeout, MAX_IDLE_IN_TRANSACTION, MAX_WAIT_FOR_ANSWER));
    }

    /** Returns a source of connections outside the pool, whose timeouts leave room for a long migration. */
    public DataSource forMigrations() {
        DataSource patient =
                new PostgresDatabase(pool, new Timeouts(timeouts.lock(), MAX_MIGRATION_TIME, MAX_MIGRATION_TIME));
        return new DelegatingDataSource(patient) {
            @Override
            public Connection getConnection() throws SQLException {
                return withThePoolsSession(patient.getConnection());
            }
        };
    }

    /** A migration must find the same schema, and have the same role, as the pool's connections. */
    private Connection withThePoolsSession(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            if (pool.getSchema() != null) {
                connection.setSchema(pool.getSchema());
            }
            if (pool.getConnectionInitSql() != null) {
                statement.execute(pool.getConnectionInitSql());
            }
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public Connection getConnection() throws SQLException {
        return getConnection(pool.getUsername(), pool.getPassword());
    }

    /**
     * Once the pool runs, this waits for a primary, in the pool's own thread. If it failed instead, the pool would pause for up
     * to five seconds before each further attempt.
     */
    @Override
    public Connection getConnection(@Nullable String user, @Nullable String password) throws SQLException {
        boolean waited = false;
        while (true) {
            try {
                Connection connection = connectToPrimary(url(user, password));
                if (waited) {
                    LOG.info("PostgreSQL has a primary again, at {}", currentHost);
                }
                return connection;
            } catch (SQLException e) {
                if (!pool.isRunning()
                        || !mayBeFailover(e)
                        || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                if (!waited) {
                    LOG.warn("No host of spring.datasource.url answers as a primary: {}", e.getMessage());
                }
                waited = true;
                LockSupport.parkNanos(PAUSE_BETWEEN_SEARCHES.toNanos());
            }
        }
    }

    private static boolean mayBeFailover(SQLException e) {
        return String.valueOf(e.getSQLState()).matches(FAILOVER_STATES);
    }

    private PostgresUrl url(@Nullable String user, @Nullable String password) {
        Properties defaults = new Properties();
        PGProperty.LOGIN_TIMEOUT.set(defaults, (int) loginTimeout().toSeconds());
        PGProperty.SOCKET_TIMEOUT.set(defaults, (int) timeouts.answer().toSeconds());
        PGProperty.USER.set(defaults, user);
        PGProperty.PASSWORD.set(defaults, password);
        pool.getDataSourceProperties()
                .forEach((name, value) -> defaults.setProperty(name.toString(), value.toString()));
        return new PostgresUrl(pool.getJdbcUrl(), defaults);
    }

    private Duration loginTimeout() {
        return pool.isRunning() ? LOGIN_TIMEOUT : LOGIN_TIMEOUT_AT_START;
    }

    /** Tries each host once. If none is a primary, it throws the failure that says most about what to do. */
    private Connection connectToPrimary(PostgresUrl url) throws SQLException {
        String preferred = currentHost;
        List<String> hosts = url.hosts().stream()
                .sorted(Comparator.comparing(host -> !host.equals(preferred)))
                .toList();
        List<SQLException> failures = new ArrayList<>();
        for (String host : hosts) {
            try {
                Connection connection = setUpOrClose(url.connect(host));
                if (preferred != null && !preferred.equals(host)) {
                    LOG.info("The primary has moved from {} to {}", preferred, host);
                }
                currentHost = host;
                return connection;
            } catch (SQLException e) {
                // A primary that only refuses a connection is still the primary, and another host may be an earlier
                // one.
                if (host.equals(preferred) && !mayBeFailover(e)) {
                    throw e;
                }
                failures.add(e);
            }
        }
        throw failures.stream()
                .filter(e -> !mayBeFailover(e))
                .findFirst()
                .or(() -> failures.stream()
                        .filter(PrimaryCheck.NotPrimaryException.class::isInstance)
                        .findFirst())
                .orElse(failures.get(0));
    }

    private Connection setUpOrClose(Connection connection) throws SQLException {
        try {
            int usualTimeout = connection.getNetworkTimeout();
            // A pooler lets a client in by itself, and may then have no server that answers.
            connection.setNetworkTimeout(Runnable::run, (int) loginTimeout().toMillis());
            Connection ready = setUp(connection);
            connection.setNetworkTimeout(Runnable::run, usualTimeout);
            return ready;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    private Connection setUp(Connection connection) throws SQLException {
        AtomicReference<Instant> primary = new AtomicReference<>();
        boolean throughPooler;
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select pg_backend_pid(), " + PrimaryCheck.COLUMNS)) {
            row.next();
            // A pooler has no one process to name when a client logs in, so it makes up a number.
            throughPooler =
                    row.getInt(1) != connection.unwrap(PGConnection.class).getBackendPID();
            primary.set(PrimaryCheck.primaryOf(row, 2));
        }
        if (!throughPooler) {
            try (Statement statement = connection.createStatement()) {
                statement.execute("set default_transaction_isolation = 'read committed'; select "
                        + SessionSettings.asColumns(timeouts, /* forTransaction= */ false));
            }
        }
        leaveOtherPrimaries(requireNonNull(primary.get()));
        primaries.put(connection, primary);
        return throughPooler ? PoolerConnection.wrap(connection, timeouts, primary::set) : connection;
    }

    /**
     * Breaks off the connections to an earlier primary. If that one has gone silent, a change that waits for it would otherwise
     * keep the write lock's queue, or the audit trail's thread, until its socket times out.
     */
    private void leaveOtherPrimaries(Instant current) throws SQLException {
        List<Connection> stale = new ArrayList<>();
        for (Map.Entry<Connection, AtomicReference<Instant>> known : List.copyOf(primaries.entrySet())) {
            if (known.getKey().isClosed()) {
                primaries.remove(known.getKey());
            } else if (!current.equals(known.getValue().get())) {
                stale.add(known.getKey());
            }
        }
        if (!stale.isEmpty()) {
            reconnect();
        }
        for (Connection connection : stale) {
            primaries.remove(connection);
            // Closing a TLS socket can block.
            connection.abort(ForkJoinPool.commonPool());
        }
    }

    /** After a failover, the other connections lead to the same server, and each would fail a request before the pool gave it up. */
    public void reconnectAfter(SQLException failure) {
        if (mayBeFailover(failure)) {
            reconnect();
        }
    }

    /** Has the pool replace its idle connections now, and the others when they come back, so that it looks for the primary again. */
    private void reconnect() {
        if (pool.isRunning()) {
            pool.getHikariPoolMXBean().softEvictConnections();
        }
    }
}
