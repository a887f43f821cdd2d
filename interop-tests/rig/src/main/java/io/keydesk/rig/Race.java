package io.keydesk.rig;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Makes calls at the same moment. */
public final class Race {
    private Race() {}

    /** Returns their statuses in ascending order. */
    public static List<Integer> race(int count, IntFunction<Reply> call) {
        return start(count, call).stream()
                .map(reply -> reply.join().status())
                .sorted()
                .toList();
    }

    public static <R> List<CompletableFuture<R>> start(int count, IntFunction<R> call) {
        Phaser start = new Phaser(count);
        return IntStream.range(0, count)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> {
                            start.arriveAndAwaitAdvance();
                            return call.apply(i);
                        },
                        task -> new Thread(task).start()))
                .toList();
    }
}
