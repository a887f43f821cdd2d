package io.keydesk.storage.files;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A folder in real storage. Besides its single files, the whole of it can be walked, measured and purged. */
public abstract class StoredFolder extends Folder {

    /** Says how much a folder holds. */
    public record Usage(long files, long bytes, Instant newest) {}

    /** Visits every file at any depth, in no set order and in bounded memory. A folder that does not exist has none. */
    public final void walk(Consumer<Stat> visitor) throws IOException {
        holdsAny(file -> {
            visitor.accept(file);
            return false;
        });
    }

    /** Tells whether any file at any depth is wanted. The walk stops at the first one that is. */
    public abstract boolean holdsAny(Predicate<Stat> wanted) throws IOException;

    /** Throws if the folder may look empty only because its disk is not mounted. Call it when a folder seems to hold nothing. */
    public void checkMounted() throws IOException {}

    public abstract List<String> subfolders() throws IOException;

    /** Returns the files directly in the folder, in name order. */
    public final List<Stat> files() throws IOException {
        return listInside("");
    }

    /** Deletes a part of the folder. Returns false once nothing is left. */
    public abstract boolean purgeSome() throws IOException;

    /** Tells whether this file of the folder can be read without any credentials. */
    public abstract boolean isOpenToAll(String file) throws IOException;

    /** Copies a file to a new name within the store, so that its content does not pass through the server. */
    public final void copy(String from, String to) throws IOException {
        copyInside(checkInside(from), checkInside(to));
    }

    /** Only the stores in which filtered copies are made can do this. */
    protected void copyInside(String from, String to) throws IOException {
        throw new FileSystemException(from, to, "this kind of store is not asked to copy files");
    }

    public final Usage usage() throws IOException {
        LongSummaryStatistics sizes = new LongSummaryStatistics();
        LongAccumulator newestMillis = new LongAccumulator(Math::max, 0);
        walk(file -> {
            sizes.accept(file.size());
            newestMillis.accumulate(file.modifiedMillis());
        });
        return new Usage(sizes.getCount(), sizes.getSum(), Instant.ofEpochMilli(newestMillis.get()));
    }
}
