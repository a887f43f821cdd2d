package io.keydesk.engines;

import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.FilterWorker;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Scratch;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One real filter worker for all tests, which starts when the first of them needs a copy. */
final class SharedWorker {
    static final String QUICK_START = "-Xmx1g -XX:TieredStopAtLevel=1";

    private static @Nullable Child process;

    private SharedWorker() {}

    static synchronized Child process() {
        if (process == null) {
            process = FilterWorker.register(Installation.site()).start(QUICK_START, "--check-every", "1");
            Scratch.closeAtExit(process);
        }
        return process;
    }

    /** Returns the reader's key, once its copy is up to date. */
    static JsonNode awaitCopy(Api reader, String table) {
        Child worker = process();
        try {
            return FilterWorker.awaitCopy(Installation.site().admin(), reader, table);
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(e.getMessage() + "\nThe worker's log:\n" + worker.output(), e);
        }
    }
}
