package io.keydesk.request;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps a queue for each of many objects, in which requests go one at a time and their callers take turns. */
public final class TurnsByKey {

    /** The requests that work on one object or wait for it. A queue exists only while it has members. */
    private final class Queue {
        final FairSemaphore turn = new FairSemaphore(maxWait, busyMessage);
        final Bulkhead waiting = new Bulkhead(subject);

        /** This counts the request that has the turn and those that wait. It changes only inside the map's {@code compute}. */
        int members;
    }

    private final Map<UUID, Queue> queues = new ConcurrentHashMap<>();
    private final String subject;
    private final Duration maxWait;
    private final String busyMessage;

    /**
     * Makes the queues for one kind of object.
     *
     * @param subject the subject of the sentence "... is slow", with its capital letter
     * @param busyMessage what a request is told if it has waited in vain
     */
    public TurnsByKey(String subject, Duration maxWait, String busyMessage) {
        this.subject = subject;
        this.maxWait = maxWait;
        this.busyMessage = busyMessage;
    }

    public boolean isHeldByThisThread(UUID id) {
        Queue queue = queues.get(id);
        return queue != null && queue.turn.isHeldByThisThread();
    }

    /** Waits for the object's turn, or fails with a 429 or a 503. */
    public void take(UUID id) {
        Queue queue = queues.compute(id, (key, existing) -> {
            Queue joined = existing == null ? new Queue() : existing;
            joined.members++;
            return joined;
        });
        try {
            queue.waiting.call(() -> {
                queue.turn.acquire(1);
                return queue;
            });
        } catch (RuntimeException e) {
            leave(id);
            throw e;
        }
    }

    public void end(UUID id) {
        requireNonNull(queues.get(id)).turn.release(1);
        leave(id);
    }

    private void leave(UUID id) {
        queues.computeIfPresent(id, (key, queue) -> {
            queue.members--;
            return queue.members == 0 ? null : queue;
        });
    }
}
