package io.keydesk.store;

import io.keydesk.domain.ErrorCode;
import io.keydesk.domain.Failure;
import io.keydesk.load.Bulkhead;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/**
 * Puts all governance changes, on every replica, in one order. Under its lock a check and the write that depends on it
 * cannot be raced, epochs have no gaps, and time never runs backwards.
 */
@Component
public class Clock {
    private static final long LOCK_SECONDS = 10;

    // Writers queue here and not at the row, so that they do not take every connection from the readers.
    private final ReentrantLock queue = new ReentrantLock(true);
    private final EntityManager entities;
    private final Transactions transactions;

    private final Bulkhead waiting = new Bulkhead("The queue of changes");
    private final ChangeLog log;
    private final Freshness freshness;

    Clock(EntityManager entities, Transactions transactions, ChangeLog log, Freshness freshness) {
        this.log = log;
        this.freshness = freshness;
        this.entities = entities;
        this.transactions = transactions;
    }

    /** Runs one change in one transaction. It is given a time that no other change has. */
    public <R> R tick(Function<Instant, R> change) {
        return waiting.call(() -> {
            takeTurn();
            ChangeLog.Draft draft = log.begin();
            boolean committed = false;
            try {
                R result = transactions.run(() -> {
                    R done = change.apply(advance(draft));
                    log.write(draft);
                    return done;
                });
                committed = true;
                return result;
            } finally {
                log.end();
                freshness.follow(draft, committed);
                queue.unlock();
            }
        });
    }

    private void takeTurn() {
        try {
            if (queue.tryLock(LOCK_SECONDS, TimeUnit.SECONDS)) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new Failure(ErrorCode.UNAVAILABLE, "Too many changes are waiting. Nothing was changed; try again.");
    }

    private Instant advance(ChangeLog.Draft draft) {
        ClockRow clock = entities.find(ClockRow.class, 1, LockModeType.PESSIMISTIC_WRITE);
        Instant now = Instant.now().truncatedTo(ChronoUnit.MICROS);
        draft.from = new ChangeLog.Mark(clock.epoch, clock.nonce);
        draft.beganLevel = freshness.isAt(draft.from);
        clock.epoch++;
        clock.nonce = ThreadLocalRandom.current().nextLong();
        draft.to = new ChangeLog.Mark(clock.epoch, clock.nonce);
        clock.tickedAt = now.isAfter(clock.tickedAt) ? now : clock.tickedAt.plus(1, ChronoUnit.MICROS);
        return clock.tickedAt;
    }
}
