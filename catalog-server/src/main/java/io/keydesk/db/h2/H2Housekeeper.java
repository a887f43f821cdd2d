package io.keydesk.db.h2;

import com.zaxxer.hikari.HikariDataSource;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.RandomAccessStore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.LivenessState;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Keeps an H2 file durable and small.
 *
 * <p>By default H2 writes half a second after it acknowledges a commit, so {@code kill -9} loses commits. A write
 * delay of zero closes that gap, but also stops H2's background thread, which is what reclaims space: the file then
 * grows with every commit. This class does that thread's work. It also notices when H2 has closed the file
 * after a failed write.
 */
@Component
class H2Housekeeper {

    private static final Logger LOG = LoggerFactory.getLogger(H2Housekeeper.class);
    private static final long ROUND_MILLIS = 500;
    private static final long MAX_ROUNDS_TO_REOPEN = 60_000 / ROUND_MILLIS;
    private static final int REWRITE_BELOW_PERCENT_LIVE = 50;

    /** A file in use would soon need its free space again. One at rest gives most of it back. */
    private static final int SHRINK_BELOW_PERCENT_USED = 30;

    private static final int SHRINK_AT_REST_BELOW_PERCENT_USED = 70;

    /** A short gap between two commits is no rest: the next commit would wait for a large move. */
    static final int IDLE_ROUNDS_UNTIL_REST = 20;

    /** Every commit waits while a step runs, so steps are small, and pauses between them let the commits through. */
    private static final int BYTES_PER_STEP = 512 << 10;

    private static final int BYTES_PER_STEP_AT_REST = 8 << 20;
    private static final int MAX_STEPS_PER_ROUND = 16;
    private static final Duration PAUSE_BETWEEN_STEPS = Duration.ofMillis(20);
    private final HikariDataSource pool;
    private final ApplicationEventPublisher events;
    private int roundsClosedWithRoom;
    private long versionAfterLastRound;
    private long idleRounds;

    H2Housekeeper(HikariDataSource pool, ApplicationEventPublisher events) {
        this.pool = pool;
        this.events = events;
    }

    @Scheduled(fixedDelay = ROUND_MILLIS)
    void runRound() {
        if (pool.getDataSource() instanceof H2Database database) {
            database.store().ifPresent(store -> maintain(database, store));
        }
    }

    private void maintain(H2Database database, MVStore store) {
        boolean closed = store.isClosed();
        if (closed) {
            // The pool replaces these connections, which opens the file again.
            pool.getHikariPoolMXBean().softEvictConnections();
        } else if (store.getFileStore() instanceof RandomAccessStore file) {
            syncAndCompact(store, file);
        }
        reportLiveness(closed && database.hasRoom());
    }

    /** A restart cannot help while the disk is full. It can if the file stays closed although there is room. */
    private void reportLiveness(boolean closedWithRoom) {
        boolean wasBroken = roundsClosedWithRoom >= MAX_ROUNDS_TO_REOPEN;
        roundsClosedWithRoom = closedWithRoom ? roundsClosedWithRoom + 1 : 0;
        boolean broken = roundsClosedWithRoom >= MAX_ROUNDS_TO_REOPEN;
        if (broken != wasBroken) {
            AvailabilityChangeEvent.publish(events, this, broken ? LivenessState.BROKEN : LivenessState.CORRECT);
        }
    }

    private void syncAndCompact(MVStore store, RandomAccessStore file) {
        // With no commits the last versions never age, and their chunks would keep the file from shrinking.
        boolean idle = store.getCurrentVersion() == versionAfterLastRound;
        idleRounds = idle ? idleRounds + 1 : 0;
        boolean atRest = idleRounds >= IDLE_ROUNDS_UNTIL_REST;
        int bytes = atRest ? BYTES_PER_STEP_AT_REST : BYTES_PER_STEP;
        int steps = atRest ? 1 : MAX_STEPS_PER_ROUND;
        try {
            store.setVersionsToKeep(idle ? 0 : H2Database.VERSIONS_TO_KEEP);
            store.sync();
            for (int step = 0; step < steps && store.compact(REWRITE_BELOW_PERCENT_LIVE, bytes); step++) {
                store.commit();
                store.sync();
                LockSupport.parkNanos(PAUSE_BETWEEN_STEPS.toNanos());
            }
            file.compactMoveChunks(
                    atRest ? SHRINK_AT_REST_BELOW_PERCENT_USED : SHRINK_BELOW_PERCENT_USED, 4L * bytes, store);
        } catch (RuntimeException e) {
            LOG.warn("Could not tidy the H2 file: {}", e.toString());
        } finally {
            store.setVersionsToKeep(H2Database.VERSIONS_TO_KEEP);
            versionAfterLastRound = store.getCurrentVersion();
        }
    }
}
