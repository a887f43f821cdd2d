package io.keydesk.trash;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.keydesk.acl.PrivilegeFilter;
import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Change;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Governance;
import io.keydesk.authz.Operation;
import io.keydesk.authz.TrashGate;
import io.keydesk.change.AuditEvent;
import io.keydesk.change.ChangeSize;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.Name;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.core.StoragePath;
import io.keydesk.db.SqlBatches;
import io.keydesk.db.cache.CacheTags;
import io.keydesk.object.DropWriter;
import io.keydesk.object.DroppedObjects;
import io.keydesk.object.NameHistory;
import io.keydesk.object.PageTokens;
import io.keydesk.object.Securable;
import io.keydesk.object.SecurableStore;
import io.keydesk.report.FilterNameCheck;
import io.keydesk.storage.DroppedFolders;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Lists, restores and purges dropped objects. */
@Service
public class TrashService {
    private static final String LIST_NAME = "trash";
    private static final int BATCH_SIZE = 500;

    /** The outcome of a restore: the full name that the object has now, and how many objects came back. */
    public record Restored(Address address, int objects) {}

    private final Gate gate;
    private final TrashGate trashGate;
    private final Governance governance;
    private final TrashStore trash;
    private final DroppedObjects dropped;
    private final NameHistory nameHistory;
    private final SecurableStore securables;
    private final RestoreFolderCheck folderCheck;
    private final TrashSweeper sweeper;
    private final PageTokens tokens;
    private final DropWriter drops;
    private final FilterNameCheck filterNames;
    private final DroppedFolders droppedFolders;

    TrashService(
            Gate gate,
            TrashGate trashGate,
            Governance governance,
            TrashStore trash,
            DroppedObjects dropped,
            NameHistory nameHistory,
            SecurableStore securables,
            RestoreFolderCheck folderCheck,
            TrashSweeper sweeper,
            PageTokens tokens,
            DropWriter drops,
            FilterNameCheck filterNames,
            DroppedFolders droppedFolders) {
        this.gate = gate;
        this.trashGate = trashGate;
        this.governance = governance;
        this.trash = trash;
        this.dropped = dropped;
        this.nameHistory = nameHistory;
        this.securables = securables;
        this.folderCheck = folderCheck;
        this.sweeper = sweeper;
        this.tokens = tokens;
        this.drops = drops;
        this.filterNames = filterNames;
        this.droppedFolders = droppedFolders;
    }

    /**
     * Lists the drops that the caller may restore, the newest first.
     *
     * @param within the parts of the name of a catalog or schema, or null for the whole trash
     */
    public Page<TrashItem> list(Caller caller, @Nullable List<Name> within, PageRequest request) {
        // A page's position is the time of the last drop that was listed, in microseconds.
        long position = tokens.number(request, LIST_NAME);
        boolean isFirstPage = position == 0;
        Instant before = isFirstPage ? null : Instant.EPOCH.plus(position, ChronoUnit.MICROS);
        // There is no filter for a caller who may restore everything.
        PrivilegeFilter filter = gate.metastore(caller)
                .filterFor(Operation.RESTORE, Kind.CATALOG)
                .orElse(null);
        Set<UUID> containerIds = within == null ? null : nameHistory.called(within);
        List<TrashItem> found = new ArrayList<>();
        while (found.size() <= request.size()) {
            List<TrashItem> batch = trash.list(containerIds, filter, before, BATCH_SIZE);
            batch.stream()
                    .filter(item -> filter == null || trashGate.permits(caller, Operation.RESTORE, item.id()))
                    .limit(request.size() + 1L - found.size())
                    .forEach(found::add);
            if (batch.size() < BATCH_SIZE) {
                break;
            }
            before = batch.get(BATCH_SIZE - 1).dropped().at();
        }
        if (within != null && found.isEmpty() && isFirstPage) {
            filterNames.checkWithin(caller, within, requireNonNull(containerIds), () -> false);
        }
        return tokens.pageByNumber(
                found,
                request,
                LIST_NAME,
                item -> ChronoUnit.MICROS.between(Instant.EPOCH, item.dropped().at()));
    }

    public TrashItem get(Caller caller, UUID id) {
        TrashItem item = item(id);
        trashGate.require(caller, Operation.RESTORE, item.id());
        return item;
    }

    /**
     * Restores all that the drop took, or nothing.
     *
     * @param newName null to keep the name that the object had
     */
    public Restored restore(Caller caller, UUID id, @Nullable Name newName) {
        return governance.change(
                ChangeSize.unshared(item(id).objects()),
                () -> trashGate.require(caller, Operation.RESTORE, item(id).id()),
                change -> restoreItem(change, item(id), newName));
    }

    private Restored restoreItem(Change change, TrashItem item, @Nullable Name newName) {
        Securable object = change.authorized().target();
        Address address =
                change.authorized().address().parent().child(object.kind(), requireNonNullElse(newName, object.name()));
        if (item.purging()) {
            throw cannotRestore(item, "its purge has begun.");
        }
        boolean renamesTable = object.kind() == Kind.TABLE && !address.name().equals(object.name());
        if (renamesTable && !change.authorized().permits(Operation.ADMINISTER)) {
            trashGate.require(change.caller(), Operation.RENAME_TABLE, item.id());
        }
        checkParentAndName(change, item, object, address);
        checkNotRegisteredAgain(change, item);
        Map<StoragePath, UUID> folders = folderCheck.checkFolders(change, item);
        drops.restore(change, item.dropId(), item.id(), address.name());
        folderCheck.checkKeys(change.caller(), item, folders);
        change.record(
                new AuditEvent.Subject(item.id(), address),
                Map.of("objects", item.objects(), "dropped_as", item.fullName()));
        return new Restored(address, item.objects());
    }

    private void checkParentAndName(Change change, TrashItem item, Securable object, Address address) {
        UUID parentId = requireNonNull(object.parentId());
        if (securables.byId(parentId).isEmpty()) {
            String advice = trash.byId(parentId).isPresent() ? " Restore that first." : "";
            throw cannotRestore(item, "its parent, the " + address.parent().phrase() + ", is gone." + advice);
        }
        if (object.kind() == Kind.CATALOG) {
            // Another catalog may have the name for a while, and history must never show two with one name.
            change.collidesWith(changedIds -> changedIds.contains(CacheTags.childrenOf(parentId)));
        }
        if (securables.child(parentId, object.kind(), address.name()).isPresent()) {
            throw object.kind().alreadyExists(address + ". The name is taken, so restore it with a new_name.");
        }
    }

    private void checkNotRegisteredAgain(Change change, TrashItem item) {
        Map<UUID, UUID> tableByFormatId = dropped.tablesByFormatId(item.dropId());
        if (tableByFormatId.isEmpty()) {
            return;
        }
        change.collidesWith(changedIds -> SqlBatches.of(changedIds, dropped::objects).stream()
                .anyMatch(other -> tableByFormatId.containsKey(other.details().formatId())));
        dropped.findTableRegisteredAgain(item.dropId(), tableByFormatId).ifPresent(table -> {
            throw cannotRestore(
                    item,
                    "the Iceberg table " + table.name()
                            + " has been registered again since, and this older entry would fork it.");
        });
    }

    /**
     * Begins a purge, after which the drop cannot be restored. The call waits briefly for the files to be deleted, and
     * the rest goes on in the background.
     *
     * @param keepFiles whether to leave the files where they are, which is meant for storage that can no longer be
     *     reached
     * @param force whether to purge also what was dropped from this catalog or schema earlier, which could never be
     *     restored without it
     */
    public void purge(Caller caller, UUID id, boolean keepFiles, boolean force) {
        governance.change(() -> trashGate.require(caller, Operation.PURGE, item(id).id()), change -> {
            TrashItem item = item(id);
            List<TrashItem> droppedEarlier = item.purging() ? List.of() : trash.droppedEarlierFrom(item);
            if (!droppedEarlier.isEmpty() && !force) {
                throw new Failure(
                        ErrorCode.FAILED_PRECONDITION,
                        "The trash holds " + droppedEarlier.size() + " more item(s) that were dropped from the "
                                + item.kind().noun() + " " + item.fullName()
                                + ", and they could not be restored without it. "
                                + "Restore or purge them first, or use force=true to purge them with it.");
            }
            for (TrashItem earlier : droppedEarlier) {
                beginPurge(change, trashGate.require(caller, Operation.PURGE, earlier.id()), earlier, keepFiles);
            }
            beginPurge(change, change.authorized(), item, keepFiles);
            return id;
        });
        sweeper.sweepAndWaitAMoment();
    }

    /** Returns the earlier drops that a forced purge of this one would take with it. */
    public List<TrashItem> purgedAlongWith(Caller caller, UUID id) {
        TrashItem item = get(caller, id);
        return item.purging() ? List.of() : trash.droppedEarlierFrom(item);
    }

    private void beginPurge(Change change, Authorized object, TrashItem item, boolean keepFiles) {
        trash.beginPurge(change, item.id());
        if (keepFiles) {
            droppedFolders.managedClaims(item.dropId()).forEach(droppedFolders::release);
        }
        change.record(object.subject(), Map.of("keep_files", keepFiles));
    }

    /** Finds a drop for a request. Staging tables pass through the trash only to be purged, so no request sees them. */
    private TrashItem item(UUID id) {
        return trash.byId(id)
                .filter(item -> item.kind() != Kind.STAGING_TABLE)
                .orElseThrow(() -> new Failure(
                        ErrorCode.NOT_FOUND,
                        "Nothing in the trash has the id " + id
                                + ". It was restored or purged, or it went with its catalog or schema."));
    }

    static Failure cannotRestore(TrashItem item, String why) {
        return new Failure(
                ErrorCode.FAILED_PRECONDITION,
                "The " + item.kind().noun() + " " + item.fullName() + " cannot be restored: " + why);
    }
}
