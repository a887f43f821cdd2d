package io.keydesk.db.h2;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.h2.api.ErrorCode;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.message.DbException;
import org.h2.mvstore.MVStoreException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection that does nothing more once a write has failed, because H2 is not safe to use in that state. It also keeps H2 from
 * going on with {@linkplain H2ListScans an earlier statement's scan}.
 */
final class H2Connection extends JdbcConnection {
    private static final Logger LOG = LoggerFactory.getLogger(H2Connection.class);

    private final Consumer<Connection> onClose;

    H2Connection(String url, String user, String password, Consumer<Connection> onClose) throws SQLException {
        super(url, null, user, password, false);
        this.onClose = onClose;
    }

    /** Returns the failure that made H2 close its file, or null if no write has failed. */
    private @Nullable MVStoreException failedWrite() {
        return getSession() instanceof SessionLocal session && !session.isClosed()
                ? session.getDatabase().getStore().getMvStore().getPanicException()
                : null;
    }

    /** H2 calls this before each statement. One that begins after a failed write can spin for ever. */
    @Override
    protected void checkClosed() {
        super.checkClosed();
        MVStoreException failedWrite = failedWrite();
        if (failedWrite != null) {
            throw DbException.get(ErrorCode.DATABASE_IS_CLOSED, failedWrite);
        }
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
        return prepareStatement(sql, ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY);
    }

    /** While the statement in its cache is open, H2 compiles a new one, which then takes that one's place. */
    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency) throws SQLException {
        PreparedStatement cached = super.prepareStatement(sql, type, concurrency);
        if (!H2ListScans.mayBeLeftUnfinishedBy(sql)) {
            return cached;
        }
        try (cached) {
            return super.prepareStatement(sql, type, concurrency);
        }
    }

    /** H2 reports success for a commit that was waiting to be written when another commit's write failed. */
    @Override
    public void commit() throws SQLException {
        super.commit();
        MVStoreException failedWrite = failedWrite();
        if (failedWrite != null) {
            throw new SQLException("H2 has closed its file after a failed write", failedWrite);
        }
    }

    @Override
    public void close() throws SQLException {
        try {
            if (failedWrite() != null) {
                closeWithoutRollback();
            }
            super.close();
        } finally {
            onClose.accept(this);
        }
    }

    /** Closes the session directly, because the rollback that H2 would run is a statement too. */
    private void closeWithoutRollback() {
        try {
            getSession().close();
        } catch (DbException | MVStoreException e) {
            LOG.debug("H2 repeated that its file is closed", e);
        }
    }
}
