package io.keydesk.bench;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/**
 * One round of one row. Each supplier is the stream of calls of one connection.
 *
 * @param touch sent once each before the clock starts
 * @param background run beside the timed ones, and counted apart
 * @param cleanUp asked for afterwards: the calls that put the catalog back as it was
 */
record Trial(
        List<Call> touch, List<Supplier<Call>> timed, List<Supplier<Call>> background, Supplier<List<Call>> cleanUp) {
    /** Every connection picks from these calls, uniformly at random. */
    static Trial reads(List<Call> calls, int connections) {
        Supplier<Call> any = () -> calls.get(ThreadLocalRandom.current().nextInt(calls.size()));
        return new Trial(calls, Collections.nCopies(connections, any), List.of(), List::of);
    }

    static Trial writes(List<Supplier<Call>> timed, Supplier<List<Call>> cleanUp) {
        return new Trial(List.of(), timed, List.of(), cleanUp);
    }

    /** Every connection makes its calls as it goes, and none is sent beforehand. */
    static Trial randomReads(Supplier<Call> any, int connections) {
        return new Trial(List.of(), Collections.nCopies(connections, any), List.of(), List::of);
    }

    Trial untouched() {
        return new Trial(List.of(), timed, background, cleanUp);
    }

    Trial overOneConnection() {
        return new Trial(touch, timed.subList(0, 1), List.of(), cleanUp);
    }

    Trial beside(Trial other) {
        return new Trial(touch, timed, other.timed, other.cleanUp);
    }
}
