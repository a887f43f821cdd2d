package io.keydesk.trash;

import io.keydesk.authz.Operation;
import io.keydesk.change.Actor;
import io.keydesk.change.AuditEvent;
import io.keydesk.change.ChangeSize;
import io.keydesk.change.UnitOfWork;
import io.keydesk.change.UnitsOfWork;
import io.keydesk.core.Address;
import io.keydesk.core.Failure;
import io.keydesk.object.DropWriter;
import io.keydesk.storage.DroppedFolders;
import io.keydesk.storage.FolderOpener;
import io.keydesk.storage.FolderPurged;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;

/** Deletes the managed folders of one drop. Every step can be repeated, so any replica can take over at any point. */
@Component
class Purger {
    static final Actor ACTOR = Actor.server("trash");

    private final UnitsOfWork unitsOfWork;
    private final TrashStore trash;
    private final FolderOpener folders;
    private final DroppedFolders droppedFolders;
    private final DropWriter drops;
    private final ApplicationEventPublisher events;

    Purger(
            UnitsOfWork unitsOfWork,
            TrashStore trash,
            FolderOpener folders,
            DroppedFolders droppedFolders,
            DropWriter drops,
            ApplicationEventPublisher events) {
        this.events = events;
        this.unitsOfWork = unitsOfWork;
        this.trash = trash;
        this.folders = folders;
        this.droppedFolders = droppedFolders;
        this.drops = drops;
    }

    /**
     * Purges the drop, or resumes its purge.
     *
     * @param shouldContinue is asked between batches of files; when it answers false, a later sweep does the rest
     */
    void purge(TrashItem item, BooleanSupplier shouldContinue) throws IOException {
        if (!item.purging()) {
            if (item.wasEmpty()) {
                checkStillEmpty(item);
            }
            if (!unitsOfWork.change(ACTOR, ChangeSize.ORDINARY, item.catalogId(), work -> begin(work, item))) {
                return;
            }
        }
        if (deleteFolders(item, shouldContinue)) {
            unitsOfWork.change(
                    ACTOR,
                    ChangeSize.unshared(item.objects()),
                    item.catalogId(),
                    work -> applyIfStillDropped(
                            work, item, Operation.FINISH_PURGE, () -> drops.purge(work, item.dropId(), item.id())));
        }
    }

    /** Protects the files of a table that a reconciliation dropped as empty, if they have come back since. */
    private void checkStillEmpty(TrashItem item) throws IOException {
        for (DroppedFolders.Claim claim : droppedFolders.managedClaims(item.dropId())) {
            if (folders.open(claim.path(), false).usage().files() > 0) {
                throw new IOException("It was dropped because its files were missing, and they are back. "
                        + "Restore it, or purge it by request.");
            }
        }
    }

    /** Deletes each managed folder and releases its folder claim. It returns false if it was told to stop first. */
    private boolean deleteFolders(TrashItem item, BooleanSupplier shouldContinue) throws IOException {
        IOException firstFailure = null;
        for (DroppedFolders.Claim claim : droppedFolders.managedClaims(item.dropId())) {
            try {
                // The folder is opened anew for each batch, because deleting a large one can take longer than a key
                // lives.
                while (droppedFolders.stillHolds(claim)
                        && folders.open(claim.path(), true).purgeSome()) {
                    if (!shouldContinue.getAsBoolean()) {
                        return false;
                    }
                }
                if (droppedFolders.stillHolds(claim)) {
                    events.publishEvent(new FolderPurged(claim.path()));
                }
                droppedFolders.release(claim);
            } catch (FileSystemException | Failure refused) {
                // A folder that cannot be deleted must not keep the others from being deleted.
                if (firstFailure == null) {
                    firstFailure = new IOException(claim.path() + ": " + refused.getMessage(), refused);
                }
            }
        }
        if (firstFailure != null) {
            throw firstFailure;
        }
        return true;
    }

    /**
     * Marks the drop as being purged, and returns whether it did. After the retention was shortened, a catalog or
     * schema can be due before an object that was dropped from it earlier. Its purge is then postponed, because that
     * object could not be restored without it.
     */
    private boolean begin(UnitOfWork work, TrashItem item) {
        Optional<Instant> lastChildDue = trash.droppedEarlierFrom(item).stream()
                .map(TrashItem::purgeAfter)
                .filter(work.now()::isBefore)
                .max(Comparator.naturalOrder());
        if (lastChildDue.isPresent()
                && trash.byId(item.id()).filter(item::equals).isPresent()) {
            trash.postpone(item.id(), lastChildDue.get());
            return false;
        }
        return applyIfStillDropped(work, item, Operation.PURGE, () -> trash.beginPurge(work, item.id()));
    }

    /**
     * Makes and audits a change. If the object has been restored, whether or not it was dropped again, this does
     * nothing and returns false.
     */
    private boolean applyIfStillDropped(UnitOfWork work, TrashItem item, Operation operation, Runnable change) {
        if (trash.byId(item.id())
                .filter(current -> current.dropped().equals(item.dropped()))
                .isEmpty()) {
            return false;
        }
        change.run();
        work.audit(
                operation,
                new AuditEvent.Subject(item.id(), Address.parse(item.kind(), item.fullName())),
                Map.of("objects", item.objects()));
        return true;
    }
}
