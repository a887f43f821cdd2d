package io.keydesk.load;

import io.keydesk.domain.ErrorCode;
import io.keydesk.domain.Failure;
import java.time.Duration;
import java.util.function.Supplier;

/** Bounds the requests that wait for one thing, so that threads remain for those that do not need it. */
public final class Bulkhead {
    /** Half of the server's threads, for a burst that is being served. */
    private static final int MOST = 96;

    private static final int MOST_WHEN_STUCK = 24;
    private static final long STUCK_NANOS = Duration.ofSeconds(1).toNanos();

    private final String what;
    private int waiting;
    private long lastProgress;

    /** @param what begins a sentence */
    public Bulkhead(String what) {
        this.what = what;
    }

    public <R> R call(Supplier<R> work) {
        enter();
        boolean answered = false;
        try {
            R result = work.get();
            answered = true;
            return result;
        } finally {
            leave(answered);
        }
    }

    private synchronized void enter() {
        long now = System.nanoTime();
        if (waiting == 0) {
            lastProgress = now;
        }
        if (waiting >= (now - lastProgress > STUCK_NANOS ? MOST_WHEN_STUCK : MOST)) {
            throw new Failure(
                    ErrorCode.UNAVAILABLE, what + " is slow, and too many requests are waiting for it. Try again.");
        }
        waiting++;
    }

    private synchronized void leave(boolean answered) {
        waiting--;
        if (answered) {
            lastProgress = System.nanoTime();
        }
    }
}
