package io.keydesk.db.postgres;

import static java.util.Objects.requireNonNull;

import com.google.common.reflect.AbstractInvocationHandler;
import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * A connection through a pooler such as PgBouncer, which may give each transaction another session, shared with other clients and
 * perhaps on another server. So nothing is prepared or set in the session. Instead each transaction begins with a <em>prologue</em>,
 * which applies the {@link SessionSettings} to that transaction and proves that it has reached a primary.
 *
 * <p>A query outside a transaction is sent together with its prologue, so a read costs no further round trip. PostgreSQL runs
 * statements that are sent together in one transaction.
 */
final class PoolerConnection extends AbstractInvocationHandler {
    private static final String READ_COMMITTED = "isolation level read committed";

    private final Connection connection;
    private final String prologue;
    private final Consumer<Instant> onPrimary;
    private boolean transactionHasPrologue;

    private PoolerConnection(Connection connection, Timeouts timeouts, Consumer<Instant> onPrimary) {
        this.connection = connection;
        this.prologue = "select " + PrimaryCheck.COLUMNS + ", "
                + SessionSettings.asColumns(timeouts, /* forTransaction= */ true);
        this.onPrimary = onPrimary;
    }

    /** @param onPrimary is told which primary each transaction has reached */
    static Connection wrap(Connection connection, Timeouts timeouts, Consumer<Instant> onPrimary) throws SQLException {
        connection.unwrap(PGConnection.class).setPrepareThreshold(0);
        return Reflection.newProxy(Connection.class, new PoolerConnection(connection, timeouts, onPrimary));
    }

    @Override
    protected @Nullable Object handleInvocation(Object proxy, Method method, @Nullable Object[] arguments)
            throws Throwable {
        switch (method.getName()) {
            case "prepareStatement", "prepareCall", "createStatement" -> {
                return newStatement(method, arguments);
            }
            case "getTransactionIsolation" -> {
                return Connection.TRANSACTION_READ_COMMITTED;
            }
            case "setTransactionIsolation", "setSchema" -> {
                if (Integer.valueOf(Connection.TRANSACTION_READ_COMMITTED).equals(arguments[0])) {
                    return null;
                }
                throw new SQLFeatureNotSupportedException(
                        method.getName() + " would change a session that a pooler shares."
                                + " Set it for the role instead, as with: alter role keydesk set search_path = keydesk");
            }
            case "setSavepoint" -> ensurePrologue();
            case "commit", "rollback" -> {
                boolean toSavepoint = arguments.length > 0;
                transactionHasPrologue &= toSavepoint;
            }
            case "setAutoCommit" -> transactionHasPrologue &= Boolean.FALSE.equals(arguments[0]);
            default -> {}
        }
        return call(connection, method, arguments);
    }

    private Object newStatement(Method method, @Nullable Object[] arguments) throws Throwable {
        boolean includesPrologue = false;
        if (arguments.length > 0 && arguments[0] instanceof String given) {
            String sql = confinedToTransaction(given);
            includesPrologue = method.getReturnType() == PreparedStatement.class
                    && arguments.length == 1
                    && connection.getAutoCommit()
                    && sql.startsWith("select ");
            arguments[0] = includesPrologue ? prologue + "; " + sql : sql;
        }
        Statement statement = (Statement) requireNonNull(call(connection, method, arguments));
        return Reflection.newProxy(method.getReturnType(), new GuardedStatement(statement, includesPrologue));
    }

    /** Flyway sets the session's role and search path, and has no option to leave that out. */
    private static String confinedToTransaction(String sql) {
        if (sql.startsWith("SET ROLE ")) {
            return sql.replaceFirst("SET", "SET LOCAL");
        }
        return sql.equals("SELECT set_config('search_path', ?, false)") ? sql.replace("false", "true") : sql;
    }

    private void ensurePrologue() throws SQLException {
        if (!transactionHasPrologue && !connection.getAutoCommit()) {
            sendPrologueAfter("set transaction " + READ_COMMITTED);
            transactionHasPrologue = true;
        }
    }

    private void sendPrologueAfter(String firstStatement) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(firstStatement + "; " + prologue);
            statement.getMoreResults();
            checkPrologue(statement);
        }
    }

    private void checkPrologue(Statement statement) throws SQLException {
        ResultSet row = statement.getResultSet();
        row.next();
        onPrimary.accept(PrimaryCheck.primaryOf(row, 1));
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static @Nullable Object call(Object target, Method method, @Nullable Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    /** Lets a statement run only after a prologue in the same transaction. */
    private final class GuardedStatement extends AbstractInvocationHandler {
        private final Statement statement;
        private final boolean includesPrologue;

        GuardedStatement(Statement statement, boolean includesPrologue) {
            this.statement = statement;
            this.includesPrologue = includesPrologue;
        }

        @Override
        protected @Nullable Object handleInvocation(Object proxy, Method method, @Nullable Object[] arguments)
                throws Throwable {
            if (!method.getName().startsWith("execute")) {
                return call(statement, method, arguments);
            }
            ensurePrologue();
            if (includesPrologue) {
                ((PreparedStatement) statement).execute();
                checkPrologue(statement);
                boolean hasRows = statement.getMoreResults();
                return method.getName().equals("execute") ? hasRows : statement.getResultSet();
            }
            return connection.getAutoCommit()
                    ? inOwnTransaction(method, arguments)
                    : call(statement, method, arguments);
        }

        /** The driver stays in auto-commit mode, where it has read all rows before the commit. */
        private @Nullable Object inOwnTransaction(Method method, @Nullable Object[] arguments) throws Throwable {
            Object result;
            try {
                sendPrologueAfter("begin " + READ_COMMITTED);
                result = call(statement, method, arguments);
            } catch (Throwable e) {
                try {
                    execute("rollback");
                } catch (SQLException connectionIsBroken) {
                    e.addSuppressed(connectionIsBroken);
                }
                throw e;
            }
            execute("commit");
            return result;
        }
    }
}
