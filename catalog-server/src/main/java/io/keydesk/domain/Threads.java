package io.keydesk.domain;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;

/** Ends background work. */
public final class Threads {
    private Threads() {}

    /** Waits a while for what is running. It never interrupts: that would close H2's file channel. */
    public static void finish(ExecutorService threads) {
        threads.shutdown();
        try {
            threads.awaitTermination(10, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
