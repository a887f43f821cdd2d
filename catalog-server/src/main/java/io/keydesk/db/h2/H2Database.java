package io.keydesk.db.h2;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.h2.engine.Database;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.AbstractDataSource;

/**
 * Makes the pool's connections to H2, and opens the file again after a write has failed, as on a full disk.
 *
 * <p>H2 closes its file for good at the first failed write. That leaves the file as a crash would, so it has to go
 * through {@link H2Recovery} before anything opens it.
 */
public final class H2Database extends AbstractDataSource {
    private static final Logger LOG = LoggerFactory.getLogger(H2Database.class);

    /**
     * With less free space, the file would close again at once, and the server would report itself ready between two
     * failures.
     */
    private static final long MIN_FREE_BYTES_TO_REOPEN = 1 << 20;

    /**
     * H2 frees a chunk as soon as it believes that no statement reads it. Under load a query has still failed with "Chunk not
     * found", so the chunks of the last few commits are kept as a margin.
     */
    static final int VERSIONS_TO_KEEP = 32;

    private final String url;
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();

    /** This is null before the first connection, and for an H2 server in another process. */
    private volatile @Nullable Database database;

    private H2Database(String url) {
        this.url = url;
    }

    /** Finds the file's last commit if the server crashed, which must happen before the first connection is made. */
    public static H2Database recovered(String url) {
        H2Recovery.prepare(url);
        return new H2Database(url);
    }

    /**
     * Returns the statements that each new connection runs. {@link H2Housekeeper} says why there is no write delay.
     * Space may be reused a second after it was written, because the housekeeper syncs the file twice as often as that.
     */
    public static String sessionSettings(int lockTimeoutMillis) {
        return "set write_delay 0; set retention_time 1000; set lock_timeout " + lockTimeoutMillis;
    }

    /** Returns the embedded store. It is empty before the first connection, and for an H2 server in another process. */
    Optional<MVStore> store() {
        return Optional.ofNullable(database).map(open -> open.getStore().getMvStore());
    }

    @Override
    public Connection getConnection() throws SQLException {
        return getConnection("sa", "");
    }

    @Override
    public synchronized Connection getConnection(String user, @Nullable String password) throws SQLException {
        Database before = database;
        boolean reopening = before != null && before.getStore().getMvStore().isClosed();
        if (before != null && reopening) {
            recover(before);
        }
        JdbcConnection connection = new H2Connection(url, user, password == null ? "" : password, connections::remove);
        if (connection.getSession() instanceof SessionLocal session
                && !session.getDatabase().equals(before)) {
            if (completeCommits(connection, session.getDatabase())) {
                return getConnection(user, password);
            }
            database = session.getDatabase();
            session.getDatabase().getStore().getMvStore().setVersionsToKeep(VERSIONS_TO_KEEP);
        }
        connections.add(connection);
        if (reopening) {
            LOG.info("The H2 file is open again");
        }
        return connection;
    }

    /**
     * Completes the commits that a crash interrupted, and tells whether there were any. If so, it closes the database,
     * because H2 has read its tables' definitions without them.
     */
    private static boolean completeCommits(Connection first, Database opened) throws SQLException {
        boolean close = true;
        try {
            // With other sessions, the commits that are under way may be theirs.
            close = opened.getSessionCount() == 1 && H2Recovery.completeCommits(opened);
            return close;
        } finally {
            if (close) {
                first.close();
            }
        }
    }

    private void recover(Database closed) throws SQLException {
        // Any use of an old connection makes H2 forget whichever database has this name, the new one too.
        if (!connections.isEmpty()) {
            throw new SQLException("H2 has closed its file after a failed write");
        }
        if (!hasRoom()) {
            throw new SQLException("The disk that holds the H2 file is full");
        }
        closed.shutdownImmediately();
        try {
            H2Recovery.prepare(url);
        } catch (MVStoreException e) {
            throw new SQLException("The H2 file cannot be opened again yet", e);
        }
    }

    /** Tells whether the disk would take the file's next writes. */
    boolean hasRoom() {
        Database known = database;
        return known == null
                || !known.isPersistent()
                || Path.of(known.getName()).resolveSibling("").toFile().getUsableSpace() >= MIN_FREE_BYTES_TO_REOPEN;
    }
}
