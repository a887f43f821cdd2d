package io.keydesk.store;

import io.keydesk.domain.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.RandomAccessStore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/**
 * Keeps an H2 file durable and small.
 *
 * <p>By default H2 writes half a second after it acknowledges a commit, so {@code kill -9} loses commits. A write
 * delay of zero closes that gap, but also stops H2's background thread, which is what reclaims space: the file then
 * grows with every commit. This class does that thread's work.
 */
@Component
class H2Housekeeper implements AutoCloseable {
    /** Space may be reused a second after it was written, because the file is synced twice as often as that. */
    static final String SESSION_SETTINGS = "set write_delay 0; set retention_time 1000; set lock_timeout 10000";

    private static final Logger LOG = LoggerFactory.getLogger(H2Housekeeper.class);
    private static final long ROUND_MILLIS = 500;
    private static final int REWRITE_BELOW_PERCENT_LIVE = 50;
    private static final int SHRINK_BELOW_PERCENT_USED = 30;
    private static final int BYTES_A_ROUND = 8 << 20;

    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("h2-housekeeper-"));
    private final DataSource pool;

    H2Housekeeper(DataSource pool) {
        this.pool = pool;
    }

    @EventListener(ContextRefreshedEvent.class)
    void start() throws SQLException {
        try (Connection connection = pool.getConnection()) {
            if (connection.isWrapperFor(JdbcConnection.class)
                    && connection.unwrap(JdbcConnection.class).getSession() instanceof SessionLocal session) {
                MVStore store = session.getDatabase().getStore().getMvStore();
                if (store.getFileStore() instanceof RandomAccessStore file) {
                    var unused = thread.scheduleWithFixedDelay(
                            () -> tidy(store, file), 0, ROUND_MILLIS, TimeUnit.MILLISECONDS);
                }
            }
        }
    }

    private static void tidy(MVStore store, RandomAccessStore file) {
        if (store.isClosed()) {
            return;
        }
        try {
            store.sync();
            if (store.compact(REWRITE_BELOW_PERCENT_LIVE, BYTES_A_ROUND)) {
                store.commit();
                store.sync();
            }
            file.compactMoveChunks(SHRINK_BELOW_PERCENT_USED, 2L * BYTES_A_ROUND, store);
        } catch (RuntimeException e) {
            LOG.warn("Could not tidy the H2 file: {}", e.toString());
        }
    }

    @Override
    public void close() {
        Threads.finish(thread);
    }
}
