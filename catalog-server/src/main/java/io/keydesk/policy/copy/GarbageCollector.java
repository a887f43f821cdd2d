package io.keydesk.policy.copy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.keydesk.core.Failure;
import io.keydesk.core.StoragePath;
import io.keydesk.db.SqlTime;
import io.keydesk.storage.FolderOpener;
import io.keydesk.storage.files.StoredFolder;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Deletes at a set time the files that a copy no longer needs, and the scratch folders of leases. */
@Component
class GarbageCollector {
    /** This stands for a whole folder in the place of a file's name. */
    static final List<String> WHOLE_FOLDER = List.of("");

    private static final Logger LOG = LoggerFactory.getLogger(GarbageCollector.class);
    private static final Duration RETRY_AFTER = Duration.ofMinutes(5);
    private static final int BATCH_SIZE = 200;

    private record Garbage(StoragePath folder, String file) {}

    private final JdbcTemplate sql;
    private final FolderOpener folders;
    private final Clock clock;

    GarbageCollector(JdbcTemplate sql, FolderOpener folders, Clock clock) {
        this.sql = sql;
        this.folders = folders;
        this.clock = clock;
    }

    /** Sets the time at which these files are deleted, in the place of any earlier one. */
    void deleteAfter(StoragePath folder, Collection<String> files, Duration delay) {
        OffsetDateTime time = SqlTime.of(clock.instant().plus(delay));
        for (String file : files) {
            if (sql.update(
                            "update filter_garbage set delete_at = ? where folder = ? and file = ?",
                            time,
                            folder.url(),
                            file)
                    == 0) {
                sql.update(
                        "insert into filter_garbage (folder, file, delete_at) values (?, ?, ?)",
                        folder.url(),
                        file,
                        time);
            }
        }
    }

    /** Spares files that were to be deleted. It returns false if the time of any has come, so that it may be gone. */
    boolean spare(StoragePath folder, Collection<String> files) {
        OffsetDateTime now = SqlTime.of(clock.instant());
        return files.stream()
                .allMatch(file -> sql.update(
                                "delete from filter_garbage where folder = ? and file = ? and delete_at > ?",
                                folder.url(),
                                file,
                                now)
                        == 1);
    }

    /** Deletes some of what is due, and returns whether there was any. */
    boolean collectSome() {
        List<Garbage> due = sql.query(
                "select folder, file from filter_garbage where delete_at <= ? order by delete_at limit ?",
                (row, number) -> new Garbage(StoragePath.ofUrl(row.getString(1)), row.getString(2)),
                SqlTime.of(clock.instant()),
                BATCH_SIZE);
        Set<StoragePath> failed = new HashSet<>();
        for (Garbage garbage : due) {
            if (!failed.contains(garbage.folder()) && !deleteNow(garbage.folder(), List.of(garbage.file()))) {
                failed.add(garbage.folder());
                sql.update(
                        "update filter_garbage set delete_at = greatest(delete_at, ?) where folder = ?",
                        SqlTime.of(clock.instant().plus(RETRY_AFTER)),
                        garbage.folder().url());
            }
        }
        return !due.isEmpty();
    }

    /** Deletes files ahead of their time. If that fails, it returns false, and they are still deleted when their time comes. */
    @CanIgnoreReturnValue
    boolean deleteNow(StoragePath root, Collection<String> files) {
        try {
            for (String file : files) {
                StoredFolder folder = folders.open(root, true);
                if (file.isEmpty()) {
                    purge(folder);
                } else {
                    folder.delete(file);
                }
                sql.update("delete from filter_garbage where folder = ? and file = ?", root.url(), file);
            }
            return true;
        } catch (IOException | Failure e) {
            LOG.warn("Files in {} were not deleted: {}", root, Failure.quote(String.valueOf(e.getMessage())));
            return false;
        }
    }

    static void purge(StoredFolder folder) throws IOException {
        boolean more = true;
        while (more) {
            more = folder.purgeSome();
        }
    }
}
