package io.keydesk.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.h2.engine.ConnectionInfo;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;

/**
 * Finds the last commit in an H2 file that was not closed.
 *
 * <p>H2's own recovery follows a chain of guesses at where each next commit went. Once space is reused the chain often
 * breaks, and H2 then opens an older state without a word. Its recovery mode scans the whole file instead, but also
 * reads a damaged page as an empty one, so it is used only to mark the right commit and never to serve.
 */
final class H2Recovery {
    private static final int HEADER_BYTES = 4096;

    private H2Recovery() {}

    /** Call it before the first connection to this URL. */
    static void prepare(String url) {
        ConnectionInfo database = new ConnectionInfo(url, null, null, null);
        if (database.isRemote() || !database.isPersistent()) {
            return;
        }
        Path file = Path.of(database.getName() + ".mv.db");
        if (!wasLeftOpen(file)) {
            return;
        }
        try {
            new MVStore.Builder()
                    .fileName(file.toString())
                    .recoveryMode()
                    .autoCommitDisabled()
                    .open()
                    .close();
        } catch (MVStoreException e) {
            // A file that another process holds is reported when the pool opens it.
            if (e.getErrorCode() != DataUtils.ERROR_FILE_LOCKED) {
                throw e;
            }
        }
    }

    private static boolean wasLeftOpen(Path file) {
        if (!Files.isReadable(file)) {
            return false;
        }
        try (InputStream in = Files.newInputStream(file)) {
            String header = new String(in.readNBytes(HEADER_BYTES), UTF_8)
                    .lines()
                    .findFirst()
                    .orElse("");
            return header.startsWith("H:2,") && !header.contains(",clean:1,");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
