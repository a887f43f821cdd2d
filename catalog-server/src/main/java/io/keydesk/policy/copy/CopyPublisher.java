package io.keydesk.policy.copy;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.StoragePath;
import io.keydesk.db.Transactions;
import io.keydesk.policy.CopyRecipe;
import io.keydesk.settings.Settings;
import io.keydesk.storage.FolderOpener;
import io.keydesk.storage.files.Folder;
import io.keydesk.storage.files.StoredFolder;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/**
 * Brings what a worker has written into a copy. A worker's key outlives its lease, so it never opens a folder that is served: the
 * server copies the files within the store, under names of its own, and writes the log.
 */
@Component
class CopyPublisher {
    private static final Duration MAX_COPYING_TIME = Duration.ofMinutes(15);
    private static final int MAX_FILES_PER_PART = 2000;

    private final CopyStore copies;
    private final PartStore parts;
    private final GarbageCollector garbage;
    private final FolderOpener folders;
    private final Transactions transactions;
    private final Settings.Filtering limits;
    private final Clock clock;

    CopyPublisher(
            CopyStore copies,
            PartStore parts,
            GarbageCollector garbage,
            FolderOpener folders,
            Transactions transactions,
            Settings settings,
            Clock clock) {
        this.copies = copies;
        this.parts = parts;
        this.garbage = garbage;
        this.folders = folders;
        this.transactions = transactions;
        this.limits = settings.filtering();
        this.clock = clock;
    }

    /** Takes over the Parquet files in the scratch folder of a part. No log names them before the commit. A repeated call does nothing. */
    void addPart(Copy copy, UUID leaseId, Part part) throws IOException {
        if (parts.exists(part.id())) {
            return;
        }
        StoragePath both = copy.folder().parent();
        StoragePath scratch = copy.scratchFolder(leaseId).resolve(part.id().toString());
        List<Folder.Stat> written = folders.open(both, true).list(both.pathTo(scratch)).stream()
                .filter(file -> file.path().matches(".*/[^._/][^/]*\\.parquet"))
                .toList();
        checkRoom(copy, leaseId, written);
        List<String> names =
                written.stream().map(file -> UUID.randomUUID() + ".parquet").toList();
        garbage.deleteAfter(copy.folder(), names, MAX_COPYING_TIME);
        try {
            List<PartStore.DataFile> files = new ArrayList<>();
            for (int index = 0; index < written.size(); index++) {
                StoredFolder folder = folders.open(both, true);
                String target = both.pathTo(copy.folder()) + "/" + names.get(index);
                folder.copy(written.get(index).path(), target);
                files.add(new PartStore.DataFile(
                        names.get(index), folder.stat(target).size()));
            }
            underLease(leaseId, () -> {
                if (!garbage.spare(copy.folder(), names)) {
                    throw new Failure(ErrorCode.ABORTED, "The files took too long to copy.");
                }
                parts.add(copy.id(), part, files);
                return files;
            });
        } catch (IOException | Failure e) {
            garbage.deleteNow(copy.folder(), names);
            throw e;
        }
        GarbageCollector.purge(folders.open(scratch, true));
    }

    private void checkRoom(Copy copy, UUID leaseId, List<Folder.Stat> written) throws IOException {
        if (written.isEmpty() || written.size() > MAX_FILES_PER_PART) {
            throw Failure.invalid("A part needs from 1 to 2,000 Parquet files in its scratch folder, and has "
                    + written.size() + ".");
        }
        if (parts.totalBytes() + written.stream().mapToLong(Folder.Stat::size).sum() > limits.maxBytes()) {
            String why = "The filtered copies would take more than keydesk.filtering.max-size allows.";
            discardUnpublishedParts(copy, leaseId);
            copies.fail(copy, leaseId, why);
            throw new Failure(ErrorCode.FAILED_PRECONDITION, why);
        }
    }

    /** The parts of a copy that cannot be finished would otherwise keep the room from all other copies. */
    private void discardUnpublishedParts(Copy copy, UUID leaseId) throws IOException {
        Set<String> published = new CopyLog(folders.open(copy.folder(), true)).files();
        garbage.deleteNow(copy.folder(), underLease(leaseId, () -> {
            Set<UUID> kept = new HashSet<>();
            List<String> discarded = new ArrayList<>();
            parts.filesOf(copy.id()).forEach((id, files) -> {
                List<String> names =
                        files.stream().map(PartStore.DataFile::name).toList();
                if (published.containsAll(names)) {
                    kept.add(id);
                } else {
                    discarded.addAll(names);
                }
            });
            garbage.deleteAfter(copy.folder(), discarded, Duration.ZERO);
            parts.keepOnly(copy.id(), kept);
            return discarded;
        }));
    }

    /**
     * Makes these parts the copy. The log is read before the lease is checked, so a worker that loses the lease after that check cannot
     * undo its successor's commit. After a crash at any step the copy still counts as behind, and the next lease mends it.
     *
     * @param isReadByListing whether the source's readers take every file in a folder, and so must not meet replaced ones
     */
    void commit(Copy copy, CopyRecipe recipe, UUID leaseId, Set<UUID> partIds, String version, boolean isReadByListing)
            throws IOException {
        CopyLog log = new CopyLog(folders.open(copy.folder(), true));
        Set<String> replaced = new HashSet<>(log.files());
        List<PartStore.DataFile> wanted = underLease(leaseId, () -> {
            Map<UUID, List<PartStore.DataFile>> byPart = parts.filesOf(copy.id());
            if (!byPart.keySet().containsAll(partIds)) {
                throw Failure.invalid("parts names a part that the copy does not have.");
            }
            List<PartStore.DataFile> kept = partIds.stream()
                    .flatMap(id -> requireNonNull(byPart.get(id)).stream())
                    .toList();
            byPart.values().forEach(files -> files.forEach(file -> replaced.add(file.name())));
            kept.forEach(file -> replaced.remove(file.name()));
            garbage.deleteAfter(copy.folder(), replaced, MAX_COPYING_TIME);
            parts.keepOnly(copy.id(), partIds);
            return kept;
        });
        log.commit(recipe, copy.tableId(), wanted, clock.instant());
        garbage.deleteAfter(copy.folder(), replaced, limits.keepReplaced());
        garbage.deleteNow(
                copy.folder(),
                isReadByListing || limits.keepReplaced().isZero() ? replaced : Sets.difference(replaced, log.files()));
        if (!copies.finish(copy, leaseId, version)) {
            throw leaseIsLost();
        }
    }

    private <R> R underLease(UUID leaseId, Supplier<R> work) {
        return transactions.run(() -> {
            if (!copies.renew(leaseId)) {
                throw leaseIsLost();
            }
            return work.get();
        });
    }

    static Failure leaseIsLost() {
        return new Failure(
                ErrorCode.ABORTED,
                "The lease has ended: another worker has taken it over, or the copy is no longer wanted.");
    }
}
