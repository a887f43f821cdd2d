package io.keydesk.db;

import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import jakarta.persistence.EntityManager;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.function.Supplier;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.hibernate.Session;

/** Keeps a change that holds the write lock from waiting long for a row, since every other change would wait with it. */
public final class RowLocks {
    /** Each transaction starts with this lock timeout. */
    static final int USUAL_WAIT_MILLIS = 10_000;

    private static final int SHORT_WAIT_MILLIS = 100;

    /** PostgreSQL and H2 report a lock timeout and a deadlock with these SQL states. */
    private static final Set<String> LOCK_FAILURE_STATES = Set.of("55P03", "40P01", "HYT00", "40001");

    private RowLocks() {}

    /**
     * Runs work that fails soon if it meets a locked row. It must be called inside a
     * transaction.
     */
    public static <R> R withShortWaits(EntityManager entities, Supplier<R> work) {
        Session session = entities.unwrap(Session.class);
        boolean h2 = session.doReturningWork(connection -> connection.isWrapperFor(JdbcConnection.class));
        session.doWork(connection -> {
            if (h2) {
                setOnH2(connection, SHORT_WAIT_MILLIS);
            } else {
                execute(connection, "set local lock_timeout = " + SHORT_WAIT_MILLIS);
            }
        });
        try {
            return work.get();
        } finally {
            // H2 has no setting that ends with the transaction.
            if (h2) {
                session.doWork(connection -> setOnH2(connection, USUAL_WAIT_MILLIS));
            }
        }
    }

    /** Tells whether a transaction was rolled back because it could not lock a row, so that it may run again. */
    public static boolean isLockFailure(Throwable thrown) {
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof Failure failure && failure.code() == ErrorCode.COMMIT_STATE_UNKNOWN) {
                return false;
            }
            if (cause instanceof SQLException sql && LOCK_FAILURE_STATES.contains(String.valueOf(sql.getSQLState()))) {
                return true;
            }
        }
        return false;
    }

    /**
     * Sets the timeout on the session itself where it can, because a SET makes every session of H2 prepare its
     * statements again.
     */
    private static void setOnH2(Connection connection, int millis) throws SQLException {
        if (connection.unwrap(JdbcConnection.class).getSession() instanceof SessionLocal embedded) {
            embedded.setLockTimeout(millis);
        } else {
            execute(connection, "set lock_timeout " + millis);
        }
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
