package io.keydesk.table.delta;

import io.keydesk.storage.files.Folder;
import java.io.IOException;
import java.util.Optional;

/** A version of a Delta table. The size and time of its commit tell it from that of another table in the same folder. It is stored. */
public record DeltaVersion(long number, long commitSize, long commitModified) {
    public static DeltaVersion of(long number, Optional<Folder.Stat> commit) {
        return new DeltaVersion(
                number,
                commit.map(Folder.Stat::size).orElse(0L),
                commit.map(Folder.Stat::modifiedMillis).orElse(0L));
    }

    /** Tells whether an ordinary log still has this commit, and none after it. */
    public boolean isLatestIn(Folder folder) throws IOException {
        return DeltaHistory.publishedCommit(folder, number + 1).isEmpty()
                && equals(of(number, DeltaHistory.publishedCommit(folder, number)));
    }
}
