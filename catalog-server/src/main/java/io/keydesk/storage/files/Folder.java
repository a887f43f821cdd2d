package io.keydesk.storage.files;

import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.stream.Stream;

/**
 * The files of one object, by paths relative to its folder. Writers control the paths inside logs, so all of the
 * server's file access goes through this class, which refuses any path that could lead out.
 */
public abstract class Folder {
    public record Stat(String path, long size, long modifiedMillis) {}

    /** Returns the files directly in a subfolder, in name order. A subfolder that does not exist has none. */
    public final List<Stat> list(String subfolder) throws IOException {
        return listInside(checkInside(subfolder));
    }

    /** @throws FileNotFoundException if there is no such file */
    public final Stat stat(String path) throws IOException {
        return statInside(checkInside(path));
    }

    /** Reads a range that lies within the file. */
    public final byte[] read(String path, long offset, int length) throws IOException {
        return readInside(checkInside(path), offset, length);
    }

    /**
     * Makes a new file, whole or not at all.
     *
     * @throws FileAlreadyExistsException if there is one
     */
    public final void create(String path, byte[] content) throws IOException {
        createInside(checkInside(path), content);
    }

    /** A file that is not there counts as deleted. */
    public final void delete(String path) throws IOException {
        deleteInside(checkInside(path));
    }

    /**
     * Turns an error of storage into the caller's failure. A refusal by the store or the disk is final. Any other error
     * may be temporary, so the caller is told that the store is unavailable.
     */
    public static Failure failure(String what, IOException e) {
        return new Failure(
                e instanceof FileSystemException ? ErrorCode.FAILED_PRECONDITION : ErrorCode.UNAVAILABLE,
                what + ": " + e.getMessage(),
                e);
    }

    /**
     * Rethrows what a reader of metadata threw, if it means that storage was down, refused the server or was too busy.
     * Such an error says nothing about the files, so it must not be reported as damage to them.
     */
    public static void throwIfUnreachable(Throwable thrown) throws IOException {
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (meansUnreachable(cause)) {
                throw new IOException(cause.getMessage(), cause);
            }
        }
    }

    private static boolean meansUnreachable(Throwable error) {
        if (error instanceof AccessDeniedException denied) {
            // The disk gives no reason when it refuses the server. The refusal of an unsafe path always has one.
            return denied.getReason() == null;
        }
        if (error instanceof Failure failure) {
            return failure.code() == ErrorCode.UNAVAILABLE || failure.code() == ErrorCode.RESOURCE_EXHAUSTED;
        }
        return error instanceof StoreUnavailable || error instanceof StoreRefused;
    }

    protected abstract void deleteInside(String path) throws IOException;

    protected abstract List<Stat> listInside(String subfolder) throws IOException;

    protected abstract Stat statInside(String path) throws IOException;

    protected abstract byte[] readInside(String path, long offset, int length) throws IOException;

    protected abstract void createInside(String path, byte[] content) throws IOException;

    static String checkInside(String path) throws IOException {
        if (Stream.of(path.split("/", -1)).anyMatch(Folder::isUnsafeSegment)) {
            throw new AccessDeniedException(Failure.quote(path), null, "not a path inside the folder");
        }
        return path;
    }

    /** A segment is unsafe if it is blank, one dot or two dots, or if it holds a backslash or a NUL. */
    private static boolean isUnsafeSegment(String segment) {
        String name = segment.strip();
        return name.isEmpty()
                || name.equals(".")
                || name.equals("..")
                || segment.contains("\\")
                || segment.indexOf(0) >= 0;
    }
}
