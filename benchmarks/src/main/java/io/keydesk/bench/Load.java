package io.keydesk.bench;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** A closed loop: each connection has a thread, and sends its next request when it has checked the last answer. */
final class Load {
    private final String url;
    private final int connections;

    Load(String url, int connections) {
        this.url = url;
        this.connections = connections;
    }

    /** Runs a job for each number below {@code count}, spread over the connections. */
    void each(int count, ObjIntConsumer<Connection> job) {
        AtomicInteger next = new AtomicInteger();
        AtomicReference<Throwable> failure = new AtomicReference<>();
        together(Math.min(connections, count), failure, (connection, worker) -> {
            for (int i = next.getAndIncrement(); i < count && failure.get() == null; i = next.getAndIncrement()) {
                job.accept(connection, i);
            }
        });
    }

    void sendAll(List<Call> calls) {
        each(calls.size(), (connection, i) -> connection.send(calls.get(i)));
    }

    Sample run(Trial trial, Duration length) {
        sendAll(trial.touch());
        List<Supplier<Call>> scripts = Stream.concat(trial.timed().stream(), trial.background().stream())
                .toList();
        int timed = trial.timed().size();
        List<Histogram> micros =
                Stream.generate(() -> new Histogram(3)).limit(scripts.size()).toList();
        long[] ends = new long[scripts.size()];
        AtomicLong start = new AtomicLong();
        AtomicReference<Throwable> failure = new AtomicReference<>();
        Phaser ready = new Phaser(scripts.size());
        together(scripts.size(), failure, (connection, worker) -> {
            Supplier<Call> script = scripts.get(worker);
            try {
                connection.sendAndParse(script.get());
            } finally {
                ready.arriveAndAwaitAdvance();
            }
            start.compareAndSet(0, System.nanoTime());
            long deadline = start.get() + length.toNanos();
            Histogram own = micros.get(worker);
            long now;
            do {
                Call call = script.get();
                long before = System.nanoTime();
                connection.send(call);
                now = System.nanoTime();
                own.recordValue((now - before) / 1000);
            } while (now - deadline < 0 && failure.get() == null);
            ends[worker] = now - start.get();
        });
        sendAll(trial.cleanUp().get());

        double seconds = Arrays.stream(ends, 0, timed).max().orElseThrow() / 1e9;
        Histogram all = new Histogram(3);
        micros.subList(0, timed).forEach(all::add);
        long background =
                micros.stream().skip(timed).mapToLong(Histogram::getTotalCount).sum();
        return new Sample(
                all.getTotalCount() / seconds,
                all.getValueAtPercentile(50) / 1e3,
                all.getValueAtPercentile(99) / 1e3,
                background / seconds);
    }

    /** Waits for every worker, and then throws the first failure. */
    private void together(int workers, AtomicReference<Throwable> failure, ObjIntConsumer<Connection> work) {
        List<Connection> open =
                Stream.generate(() -> new Connection(url)).limit(workers).toList();
        CountDownLatch done = new CountDownLatch(workers);
        IntStream.range(0, workers)
                .forEach(worker -> new Thread(() -> {
                            try (Connection connection = open.get(worker)) {
                                work.accept(connection, worker);
                            } catch (RuntimeException | Error e) {
                                failure.compareAndSet(null, e);
                            } finally {
                                done.countDown();
                            }
                        })
                        .start());
        try {
            while (!done.await(1, TimeUnit.SECONDS)) {
                open.forEach(Connection::giveUpIfStuck);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            failure.compareAndSet(null, e);
        }
        Throwable first = failure.get();
        if (first != null) {
            throw first instanceof RunFailed failed ? failed : new IllegalStateException(first);
        }
    }
}
