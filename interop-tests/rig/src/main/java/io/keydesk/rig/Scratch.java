package io.keydesk.rig;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;

/**
 * Temporary folders. When the JVM ends, what was started is stopped in reverse order. The folders are removed only then,
 * since that can take so long that Maven ends the JVM first.
 */
public final class Scratch {
    private static final Deque<AutoCloseable> OPEN = new ConcurrentLinkedDeque<>();
    private static final Deque<AutoCloseable> FOLDERS = new ConcurrentLinkedDeque<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            closeAll(OPEN);
            closeAll(FOLDERS);
        }));
    }

    private Scratch() {}

    public static Path folder(String purpose) {
        try {
            Path folder = Files.createTempDirectory("keydesk-" + purpose + "-").toRealPath();
            FOLDERS.push(() -> delete(folder));
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void closeAtExit(AutoCloseable part) {
        OPEN.push(part);
    }

    private static void closeAll(Deque<AutoCloseable> parts) {
        for (AutoCloseable part = parts.poll(); part != null; part = parts.poll()) {
            try {
                part.close();
            } catch (Exception e) {
                System.err.println("Could not clean up: " + e);
            }
        }
    }

    private static void delete(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        }
    }
}
