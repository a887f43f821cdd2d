package io.keydesk.db.cache;

import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lets the callers that arrive during one read share the next. Nobody gets the answer of a read that began before they
 * asked, so it is as fresh as one of their own. A caller who is alone reads at once.
 */
public final class SharedRead<K, R> {
    static final int TIMEOUT_MILLIS = 3000;

    /** Performs the one read that serves all keys of a group. */
    public interface Read<K, R> {
        R readAll(List<K> keys) throws SQLException, InterruptedException;
    }

    /** The callers that share one read. The first of them performs it, and the others wait for the answer. */
    private final class Group {
        final List<K> keys = new ArrayList<>();
        final CompletableFuture<R> answer = new CompletableFuture<>();
    }

    private final Semaphore turn = new Semaphore(1);
    private final int maxKeys;
    private final Duration maxWait;
    private final Read<K, R> reader;

    /** New callers join this group. It is null when the next caller must start a group. */
    private @Nullable Group openGroup;

    /**
     * Shares the reads of one reader.
     *
     * @param maxKeys how many keys a group takes before the next group begins
     * @param maxWait how long a group waits for the read before it, so that one silent connection does not stop
     *     everyone
     */
    public SharedRead(int maxKeys, Duration maxWait, Read<K, R> reader) {
        this.maxKeys = maxKeys;
        this.maxWait = maxWait;
        this.reader = reader;
    }

    /**
     * Returns the answer of a read that includes this key. A read that fails does so for its whole group.
     *
     * @param key null if the caller needs the read, but no key of its own
     */
    public R read(@Nullable K key) throws SQLException, InterruptedException {
        Group group;
        boolean isLeader;
        synchronized (this) {
            isLeader = openGroup == null;
            group = openGroup == null ? new Group() : openGroup;
            if (key != null && !group.keys.contains(key)) {
                group.keys.add(key);
            }
            openGroup = group.keys.size() < maxKeys ? group : null;
        }
        if (isLeader) {
            readForGroup(group);
        }
        try {
            return group.answer.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof SQLException failed) {
                throw failed;
            }
            if (e.getCause() instanceof InterruptedException interrupted) {
                throw interrupted;
            }
            throw new IllegalStateException(e.getCause());
        }
    }

    /** Bounds the wait for the connection's answers, since many requests wait with it. It closes the connection if that fails. */
    public static Connection withTimeout(Connection connection) throws SQLException {
        try {
            connection.setNetworkTimeout(Runnable::run, TIMEOUT_MILLIS);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** Returns the answer for a request whose read has failed. */
    public static Failure unavailable(Exception cause) {
        return new Failure(ErrorCode.UNAVAILABLE, "The database is unavailable or busy. Try again.", cause);
    }

    private void readForGroup(Group group) {
        try {
            group.answer.complete(readInTurn(group));
        } catch (SQLException | InterruptedException | RuntimeException | Error e) {
            group.answer.completeExceptionally(e);
        }
    }

    private R readInTurn(Group group) throws SQLException, InterruptedException {
        boolean hasTurn;
        try {
            hasTurn = turn.tryAcquire(maxWait.toNanos(), TimeUnit.NANOSECONDS);
        } finally {
            close(group);
        }
        try {
            return reader.readAll(group.keys);
        } finally {
            if (hasTurn) {
                turn.release();
            }
        }
    }

    private synchronized void close(Group group) {
        if (openGroup == group) {
            openGroup = null;
        }
    }
}
