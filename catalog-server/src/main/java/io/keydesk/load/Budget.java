package io.keydesk.load;

import io.keydesk.domain.ErrorCode;
import io.keydesk.domain.Failure;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;

/** A quarter of the heap, which requests with a large body or a long answer share. Small ones never touch it. */
@Component
public class Budget {
    private static final int UNIT_BITS = 20;
    private static final long WAIT_SECONDS = 3;

    private final int total = (int) ((Runtime.getRuntime().maxMemory() / 4) >> UNIT_BITS);
    private final Semaphore free = new Semaphore(total, true);
    private final Bulkhead waiting = new Bulkhead("The work on large requests");
    private final ThreadLocal<Integer> held = ThreadLocal.withInitial(() -> 0);

    /** Makes sure that this request holds that much, or all there is, until {@link #release}. */
    public void reserve(long bytes) {
        int wanted = (int) Math.min(bytes >> UNIT_BITS, total);
        int more = wanted - held.get();
        if (more <= 0) {
            return;
        }
        if (!waiting.call(() -> acquire(more))) {
            throw new Failure(ErrorCode.UNAVAILABLE, "The server is busy with other large requests. Try again.");
        }
        held.set(wanted);
    }

    private boolean acquire(int units) {
        try {
            return free.tryAcquire(units, WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    public void release() {
        if (held.get() > 0) {
            free.release(held.get());
            held.set(0);
        }
    }
}
