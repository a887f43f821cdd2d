package io.keydesk.rig;

import java.util.Optional;
import org.opentest4j.TestAbortedException;

/** What a test does when a program that it needs is not installed. */
public final class Tools {
    private Tools() {}

    /** Skips the test and says why. In CI it fails instead. */
    public static <T> T need(String program, Optional<T> found) {
        return found.orElseThrow(() -> {
            String why = program + " is not installed. bin/test installs it.";
            return System.getenv("CI") == null ? new TestAbortedException(why) : new IllegalStateException(why);
        });
    }
}
