package io.keydesk.request;

import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Stands for one request in the limits: it says which party the request counts against, and lets other threads wake or
 * evict it. It belongs to the request's thread. A background thread has a ticket too, which is never evicted.
 */
public final class AdmissionTicket {
    /** A younger request is not checked, so a client that closes its sending half at once still gets a quick answer. */
    private static final long CHECK_CLIENT_AFTER_NANOS = Duration.ofMillis(100).toNanos();

    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    final Thread thread = Thread.currentThread();
    final long arrivedAt = System.nanoTime();
    final ClientConnection client;

    /** This is null while the request has no seat. Only {@link RequestAdmission} changes it. */
    volatile @Nullable PartyShare share;

    /** This is null for background work, which needs no seat. */
    private final @Nullable RequestAdmission admission;

    private volatile Party party = Party.SERVER;
    private volatile boolean queued;
    /** This is null unless the request has been evicted so that another party can have that resource. */
    private volatile @Nullable SharedResource evictedFrom;
    /** This is null unless the request has been refused because its party exceeded its share of that resource. */
    private @Nullable SharedResource refusedFor;

    private long threadNanosCharged = THREADS.getCurrentThreadCpuTime();
    private long nanosOfOtherThreads;
    private boolean signedIn;
    private volatile boolean mustFinish;
    private boolean holdsWriteLock;
    private boolean runsAgainIfRefused;

    AdmissionTicket(@Nullable RequestAdmission admission, ClientConnection client) {
        this.admission = admission;
        this.client = client;
    }

    static AdmissionTicket forBackgroundWork() {
        return new AdmissionTicket(null, ClientConnection.NONE);
    }

    public Party party() {
        return party;
    }

    void setParty(Party party) {
        this.party = party;
    }

    /** Moves the request to the share of the principal that it has proved to be. It may wait or be refused there. */
    public void signIn(UUID principalId) {
        if (signedIn || admission == null || party.equals(Party.METRICS) || party.equals(Party.SERVER)) {
            return;
        }
        signedIn = true;
        Party principal = Party.principal(principalId);
        if (!principal.equals(party)) {
            admission.admit(this, principal);
        }
    }

    /** Moves a request that a service makes for a user to that user's share. */
    public void chargeTo(UUID userId) {
        signedIn = false;
        signIn(userId);
    }

    public boolean isSignedIn() {
        return signedIn;
    }

    /**
     * Ends the request if its client has closed the connection, because nobody would read the answer and the client has
     * probably tried again. Call it after a wait and before the work.
     */
    public synchronized void dropIfClientHasGone() {
        if (!mustFinish && ageNanos() > CHECK_CLIENT_AFTER_NANOS && client.hasGone()) {
            // The clean-up that follows must not be dropped too.
            mustFinish = true;
            throw new Failure(
                    ErrorCode.UNAVAILABLE,
                    "The client closed its connection before the work began. Nothing was changed.");
        }
    }

    /** Notes that the request has changed something, so that it is no longer dropped or evicted from a queue. */
    public void mustFinish() {
        mustFinish = true;
    }

    public void setRunsAgainIfRefused(boolean runsAgain) {
        runsAgainIfRefused = runsAgain;
    }

    /** Tells whether a refusal would not be the request's answer, because its change shares a transaction and would be tried alone. */
    public boolean runsAgainIfRefused() {
        return runsAgainIfRefused;
    }

    public void setHoldsWriteLock(boolean holds) {
        holdsWriteLock = holds;
    }

    /**
     * Tells whether this work may skip a queue, because others would otherwise wait longer. That holds for the server's
     * own work, and for work under the write lock.
     */
    public boolean goesFirst() {
        return holdsWriteLock || party.equals(Party.SERVER);
    }

    /** Returns the refusal to throw if the request has been evicted, and nothing otherwise. */
    public Optional<Failure> eviction() {
        return Optional.ofNullable(evictedFrom).map(this::refuseAsOverShare);
    }

    /** Returns the resource of which the party had more than its share, if the request was refused for that. */
    public Optional<SharedResource> refusedFor() {
        return Optional.ofNullable(refusedFor);
    }

    /**
     * Notes the refusal for the metrics, and returns the 429 to throw. The clean-up that follows is not refused again.
     */
    Failure refuseAsOverShare(SharedResource resource) {
        refusedFor = resource;
        mustFinish = true;
        return new Failure(
                ErrorCode.RESOURCE_EXHAUSTED,
                "This caller has more than its share of " + resource.phrase
                        + " while others wait. Send fewer requests at once, and try again.");
    }

    /** Counts work that another thread does for this request against its caller's share of the processors. */
    public void charge(Duration work) {
        nanosOfOtherThreads += work.toNanos();
    }

    /** Returns the processor time that was used since the last call. Only the request's own thread may ask. */
    long takeProcessorNanos() {
        long now = THREADS.getCurrentThreadCpuTime();
        long used = now - threadNanosCharged + nanosOfOtherThreads;
        threadNanosCharged = now;
        nanosOfOtherThreads = 0;
        return used;
    }

    /**
     * Waits for another turn if the party is past its share of the processors. Call it before each costly step of a
     * long request, outside any transaction.
     */
    public void pace() {
        if (admission != null && !mustFinish) {
            admission.pace(this);
        }
    }

    long ageNanos() {
        return System.nanoTime() - arrivedAt;
    }

    /**
     * Waits until {@link #wake} is called or the time has passed. It fails if the request is evicted or its client has
     * gone.
     */
    void parkInQueue(long nanos) {
        queued = !mustFinish;
        LockSupport.parkNanos(nanos);
        queued = false;
        if (thread.isInterrupted()) {
            throw new Failure(ErrorCode.UNAVAILABLE, "The server is stopping. Try again.");
        }
        SharedResource resource = evictedFrom;
        if (resource != null && !mustFinish) {
            throw refuseAsOverShare(resource);
        }
        dropIfClientHasGone();
    }

    /** Waits for the whole time as if in a queue, so it fails if the request is evicted or its client has gone. */
    public void sleep(Duration time) {
        long end = System.nanoTime() + time.toNanos();
        for (long remaining = time.toNanos(); remaining > 0; remaining = end - System.nanoTime()) {
            parkInQueue(remaining);
        }
    }

    public void wake() {
        LockSupport.unpark(thread);
    }

    boolean isQueued() {
        return queued;
    }

    boolean isEvicted() {
        return evictedFrom != null;
    }

    /** Ends a request that is queued or stalled, so that another caller can have what it holds. */
    void evict(SharedResource resource) {
        evictedFrom = resource;
        client.cutOff();
        wake();
    }
}
