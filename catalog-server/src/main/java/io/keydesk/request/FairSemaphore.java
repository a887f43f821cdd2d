package io.keydesk.request;

import static java.util.Objects.requireNonNull;

import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A semaphore that is fair between parties and not between requests. One party may hold all of it. Of those that wait,
 * the party that holds least goes next, and equals take turns. A party within its share need not wait for one that is
 * past it: it draws on a reserve, and evicts that party's requests whose clients have stalled.
 */
public final class FairSemaphore {
    private static final long POLL_NANOS = Duration.ofMillis(100).toNanos();

    /** A younger request may be waiting for its client only because the network is slower than the server. */
    private static final long EVICT_AFTER_NANOS = Duration.ofSeconds(1).toNanos();

    /** A request that waits for units. */
    private static final class Waiter {
        final AdmissionTicket ticket;
        final Party party;
        final int units;
        volatile boolean served;
        volatile boolean takenAlong;

        Waiter(AdmissionTicket ticket, int units) {
            this.ticket = ticket;
            this.party = ticket.party();
            this.units = units;
        }
    }

    private final SharedResource resource;
    private final int capacity;
    private final int reserve;
    private final Duration maxWait;
    private final String busyMessage;

    private final Map<AdmissionTicket, Integer> holders = new HashMap<>();
    /** Each party that waits has a queue. The map's order is the order of the parties' turns. */
    private final Map<Party, Deque<Waiter>> queues = new LinkedHashMap<>();

    private int used;

    /**
     * Makes a semaphore of {@code capacity} units.
     *
     * @param reserve the units on top of the capacity, which are kept for parties within their share
     * @param busyMessage what a request is told if it waited in vain although its party was within its share
     */
    public FairSemaphore(SharedResource resource, int capacity, int reserve, Duration maxWait, String busyMessage) {
        this.resource = resource;
        this.capacity = capacity;
        this.reserve = reserve;
        this.maxWait = maxWait;
        this.busyMessage = busyMessage;
    }

    /** Makes a queue in which requests go one at a time. */
    public FairSemaphore(Duration maxWait, String busyMessage) {
        this(SharedResource.QUEUE, 1, 0, maxWait, busyMessage);
    }

    /** Adds this many units to what this thread's request holds, or fails with a 429 or a 503. */
    public void acquire(int units) {
        var unused = acquireUnlessTakenAlong(units);
    }

    /** Does what {@link #acquire} does, but returns false, with no units, if a holder {@linkplain #takeAlong takes the request along}. */
    public boolean acquireUnlessTakenAlong(int units) {
        AdmissionTicket ticket = RequestScope.ticket();
        Waiter waiter;
        synchronized (this) {
            if (queues.isEmpty() && used + units <= capacity) {
                grant(ticket, units);
                return true;
            }
            waiter = enqueue(ticket, units);
        }
        try {
            await(waiter);
        } catch (RuntimeException e) {
            if (abandon(waiter)) {
                throw e;
            }
        }
        return !waiter.takenAlong;
    }

    /**
     * Takes the request whose turn is next out of the queue, if it is willing, so that a holder can do its work for it. The request is not
     * woken, since it has nothing to do until that work is done.
     */
    public synchronized Optional<AdmissionTicket> takeAlong(Predicate<AdmissionTicket> isWilling) {
        if (queues.isEmpty()) {
            return Optional.empty();
        }
        Waiter next = queues.values().iterator().next().getFirst();
        if (!isWilling.test(next.ticket)) {
            return Optional.empty();
        }
        dequeue(next);
        sendToBack(next.party);
        next.takenAlong = true;
        next.served = true;
        return Optional.of(next.ticket);
    }

    public synchronized boolean isHeldByThisThread() {
        return holders.containsKey(RequestScope.ticket());
    }

    public void release(int units) {
        release(RequestScope.ticket(), units);
    }

    private synchronized void release(AdmissionTicket ticket, int units) {
        used -= units;
        holders.computeIfPresent(ticket, (holder, held) -> held == units ? null : held - units);
        sendToBack(ticket.party());
        serve();
    }

    private void grant(AdmissionTicket ticket, int units) {
        used += units;
        holders.merge(ticket, units, Integer::sum);
    }

    private Waiter enqueue(AdmissionTicket ticket, int units) {
        Waiter waiter = new Waiter(ticket, units);
        Deque<Waiter> queue = queues.computeIfAbsent(waiter.party, party -> new ArrayDeque<>());
        // A request that holds units goes first, because those in the queue may be waiting for those very units.
        if (holders.containsKey(ticket)) {
            queue.addFirst(waiter);
        } else {
            queue.addLast(waiter);
        }
        serve();
        return waiter;
    }

    private void await(Waiter waiter) {
        long deadline = System.nanoTime() + maxWait.toNanos();
        while (!waiter.served) {
            if (System.nanoTime() - deadline > 0) {
                throw refusal(waiter);
            }
            evictStalledFor(waiter);
            waiter.ticket.parkInQueue(POLL_NANOS);
            if (!waiter.served) {
                serve();
            }
        }
    }

    /** Returns false if it is too late to give up, because a holder is already doing the request's work. */
    private synchronized boolean abandon(Waiter waiter) {
        if (waiter.takenAlong) {
            return false;
        }
        if (waiter.served) {
            release(waiter.ticket, waiter.units);
        } else {
            dequeue(waiter);
            serve();
        }
        return true;
    }

    private void dequeue(Waiter waiter) {
        Deque<Waiter> queue = requireNonNull(queues.get(waiter.party));
        queue.remove(waiter);
        if (queue.isEmpty()) {
            queues.remove(waiter.party);
        }
    }

    private void sendToBack(Party party) {
        Deque<Waiter> queue = queues.remove(party);
        if (queue != null) {
            queues.put(party, queue);
        }
    }

    private synchronized void serve() {
        boolean served = true;
        while (served && !queues.isEmpty() && used < capacity + reserve) {
            served = serveOne();
        }
    }

    /** Serves the first waiter that fits, starting with the party that holds least, and tells whether there was one. */
    private boolean serveOne() {
        Map<Party, Integer> held = heldByParty();
        List<Waiter> heads = queues.values().stream()
                .map(Deque::getFirst)
                .sorted(Comparator.comparingInt(waiter -> held.getOrDefault(waiter.party, 0)))
                .toList();
        for (int position = 0; position < heads.size(); position++) {
            Waiter waiter = heads.get(position);
            if (fits(waiter, position == 0, held)) {
                dequeue(waiter);
                sendToBack(waiter.party);
                grant(waiter.ticket, waiter.units);
                waiter.served = true;
                waiter.ticket.wake();
                return true;
            }
        }
        return false;
    }

    /**
     * Only a party within its share may pass the one whose turn it is, so that small requests cannot starve a large one.
     * A party past its share gets up to half of the reserve, and only if it could otherwise wait for itself forever.
     */
    private boolean fits(Waiter waiter, boolean hasTurn, Map<Party, Integer> held) {
        int usedAfter = used + waiter.units;
        if (held.getOrDefault(waiter.party, 0) + waiter.units <= share(held)) {
            return usedAfter <= capacity + reserve;
        }
        return hasTurn && usedAfter <= (ownPartyWillRelease(waiter) ? capacity : capacity + reserve / 2);
    }

    /**
     * Tells whether another request of the waiter's party holds units and is running. One that stands in a queue gives
     * nothing back, and may be waiting for this very request.
     */
    private boolean ownPartyWillRelease(Waiter waiter) {
        return holders.keySet().stream()
                .anyMatch(holder ->
                        holder.party().equals(waiter.party) && !holder.equals(waiter.ticket) && !holder.isQueued());
    }

    /**
     * Evicts as many stalled requests of parties past their share as this waiter needs, if it is the first of its
     * party.
     */
    private synchronized void evictStalledFor(Waiter waiter) {
        Deque<Waiter> queue = queues.get(waiter.party);
        if (queue == null || !waiter.equals(queue.peekFirst())) {
            return;
        }
        Map<Party, Integer> held = heldByParty();
        int missing = used + waiter.units - capacity;
        for (Map.Entry<AdmissionTicket, Integer> holder : holders.entrySet()) {
            if (holder.getKey().isEvicted()) {
                missing -= holder.getValue();
            }
        }
        int ownUnits = held.getOrDefault(waiter.party, 0);
        for (Map.Entry<AdmissionTicket, Integer> holder : holders.entrySet()) {
            AdmissionTicket ticket = holder.getKey();
            boolean isOverShare = held.getOrDefault(ticket.party(), 0) > Math.max(ownUnits, share(held));
            if (missing > 0
                    && isOverShare
                    && !ticket.isEvicted()
                    && ticket.ageNanos() > EVICT_AFTER_NANOS
                    && ticket.client.isStalled()) {
                ticket.evict(resource);
                missing -= holder.getValue();
            }
        }
    }

    private synchronized Failure refusal(Waiter waiter) {
        Map<Party, Integer> held = heldByParty();
        int wanted = held.getOrDefault(waiter.party, 0);
        for (Waiter other : queues.getOrDefault(waiter.party, new ArrayDeque<>())) {
            wanted += other.units;
        }
        if (held.size() > 1 && wanted > share(held)) {
            return waiter.ticket.refuseAsOverShare(resource);
        }
        return new Failure(ErrorCode.UNAVAILABLE, busyMessage);
    }

    /** The result has an entry for each party that holds or waits. */
    private Map<Party, Integer> heldByParty() {
        Map<Party, Integer> held = new HashMap<>();
        queues.keySet().forEach(party -> held.put(party, 0));
        holders.forEach((ticket, units) -> held.merge(ticket.party(), units, Integer::sum));
        return held;
    }

    private int share(Map<Party, Integer> held) {
        return Math.max(1, capacity / held.size());
    }
}
