package io.keydesk.worker;

import static java.util.Objects.requireNonNullElse;

import java.io.Serializable;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.fs.Path;

/**
 * The folders of a source table. A writer of the table chooses the paths in its log, and could name another table's files, or the
 * worker's own. So every path is checked here before it is read.
 */
record SourceFolders(List<String> folders) implements Serializable {
    /** Returns the table's present folder. */
    Path root() {
        return new Path(folders.get(0));
    }

    /** Hadoop's path has no dot segments left. */
    Path checkInside(Path file) {
        if (folders.stream()
                .noneMatch(folder -> (comparable(file) + "/").startsWith(comparable(new Path(folder)) + "/"))) {
            throw new Unbuildable("The table names a file outside its own folder, as a shallow clone does.");
        }
        return file;
    }

    private static String comparable(Path path) {
        URI uri = path.toUri();
        return requireNonNullElse(uri.getScheme(), "file").replaceFirst("^s3[an]$", "s3") + "://"
                + requireNonNullElse(uri.getAuthority(), "") + uri.getPath();
    }
}
