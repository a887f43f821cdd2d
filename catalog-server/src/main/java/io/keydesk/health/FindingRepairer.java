package io.keydesk.health;

import static java.util.Objects.requireNonNull;

import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Governance;
import io.keydesk.authz.Operation;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.StoragePath;
import io.keydesk.namespace.ObjectLifecycle;
import io.keydesk.settings.Settings;
import io.keydesk.storage.FolderClaimStore;
import io.keydesk.storage.FolderOpener;
import io.keydesk.storage.ManagedStorage;
import io.keydesk.storage.files.StoredFolder;
import io.keydesk.table.format.Inspection;
import io.keydesk.table.format.TableFormat;
import io.keydesk.table.format.TableFormats;
import io.keydesk.trash.TrashStore;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/**
 * Applies a remedy to one finding. It acts only if the finding still holds and nothing about it is recent, so that it
 * never disturbs a writer at work.
 */
@Component
class FindingRepairer {
    /**
     * What an apply did about one finding.
     *
     * @param settled whether the finding needs no further apply
     * @param bytes how many bytes were deleted
     */
    record Outcome(String text, boolean settled, long bytes) {
        static final Outcome NO_LONGER_HOLDS = new Outcome("Nothing was done: it no longer holds.", true, 0);

        static Outcome spared(String why) {
            return new Outcome("Spared: " + why, false, 0);
        }
    }

    private final Gate gate;
    private final Governance governance;
    private final ObjectLifecycle lifecycle;
    private final FolderClaimStore claims;
    private final FolderOpener folders;
    private final ManagedStorage managedStorage;
    private final TableHealthService health;
    private final OrphanFinder orphans;
    private final TrashStore trash;
    private final Duration safetyAge;
    private final Clock clock;
    private final TableFormats formats;

    FindingRepairer(
            Gate gate,
            Governance governance,
            ObjectLifecycle lifecycle,
            FolderClaimStore claims,
            FolderOpener folders,
            ManagedStorage managedStorage,
            TableHealthService health,
            OrphanFinder orphans,
            TrashStore trash,
            Settings settings,
            Clock clock,
            TableFormats formats) {
        this.gate = gate;
        this.governance = governance;
        this.lifecycle = lifecycle;
        this.claims = claims;
        this.folders = folders;
        this.managedStorage = managedStorage;
        this.health = health;
        this.orphans = orphans;
        this.trash = trash;
        this.safetyAge = settings.trash().safetyAge();
        this.clock = clock;
        this.formats = formats;
    }

    /**
     * Applies the remedy. A refusal or a storage error spares the finding, and the outcome says why.
     *
     * @param container authorizes the caller afresh for the catalog or schema that was scanned
     */
    Outcome apply(Supplier<Authorized> container, Remedy remedy, Finding finding, Instant foundAt) {
        try {
            if (remedy == Remedy.DELETE_STORAGE) {
                return deleteOrphan(container, finding.orphanFolder());
            }
            return repairTable(container, remedy, finding, foundAt);
        } catch (IOException | Failure e) {
            return Outcome.spared(Failure.printable(String.valueOf(e.getMessage())));
        }
    }

    private Outcome deleteOrphan(Supplier<Authorized> container, StoragePath orphan) throws IOException {
        StoredFolder.Usage usage = folders.open(orphan, false).usage();
        if (usage.files() == 0 || orphans.isHeld(orphan) || claims.anyOverlaps(FolderClaimStore.Purpose.DATA, orphan)) {
            return Outcome.NO_LONGER_HOLDS;
        }
        checkOldEnough(usage.newest());
        // Nothing can claim the folder after this check, because the server names new folders by new ids,
        // and no client may place an object in managed storage.
        governance.change(container, change -> {
            checkMayDelete(change.authorized(), orphan);
            change.record(Map.of(
                    "action", Remedy.DELETE_STORAGE.toString(), "url", orphan.toString(), "bytes", usage.bytes()));
            return orphan;
        });
        boolean filesRemain = true;
        while (filesRemain) {
            filesRemain = folders.open(orphan, true).purgeSome();
        }
        return new Outcome("Deleted.", true, usage.bytes());
    }

    private void checkMayDelete(Authorized scanned, StoragePath orphan) {
        if (claims.anyOverlaps(FolderClaimStore.Purpose.DATA, orphan) || !isInManagedStorage(orphan)) {
            throw new Failure(ErrorCode.ABORTED, "The folder is claimed, or is no longer in managed storage.");
        }
        if (!scanned.permits(Operation.ADMINISTER) && !orphans.isInStorageOf(scanned.target(), orphan)) {
            throw gate.refuse(
                    scanned.caller(),
                    Operation.APPLY_RECONCILIATION,
                    scanned.subject(),
                    "Only an admin may delete in storage that others share.");
        }
    }

    private boolean isInManagedStorage(StoragePath folder) {
        return managedStorage.shared().contains(folder)
                || claims.holderOf(FolderClaimStore.Purpose.MANAGED_STORAGE, folder)
                        .isPresent();
    }

    private Outcome repairTable(Supplier<Authorized> container, Remedy remedy, Finding finding, Instant foundAt)
            throws IOException {
        Caller caller = container.get().caller();
        Authorized table = authorizeTable(caller, finding);
        TableChecker.Result current = health.check(table);
        if (current.has(Finding.Type.UNREACHABLE_STORAGE)) {
            return Outcome.spared(current.findings().get(0).message());
        }
        if (!current.has(finding.type())) {
            return Outcome.NO_LONGER_HOLDS;
        }
        checkOldEnough(table.target().created().at());
        if (remedy == Remedy.DROP_CATALOG) {
            return dropTable(table, finding, foundAt);
        }
        return fixMetadata(table, finding, current);
    }

    private Outcome dropTable(Authorized table, Finding finding, Instant foundAt) {
        // A table without a log is empty in the middle of an overwrite, so it must have stayed empty since the scan.
        if (formats.of(table.target()).isEmpty()) {
            checkOldEnough(foundAt);
        }
        governance.change(() -> authorizeTable(table.caller(), finding), change -> {
            int dropped = lifecycle.drop(change);
            trash.markEmpty(table.target().id());
            return dropped;
        });
        return new Outcome("Dropped into the trash.", true, 0);
    }

    private Outcome fixMetadata(Authorized table, Finding finding, TableChecker.Result current) throws IOException {
        TableFormat format = formats.of(table.target()).orElseThrow();
        Inspection inspected = current.inspected();
        if (inspected == null) {
            return Outcome.spared("A version is never moved back. " + format.adviceForUnreadableMetadata());
        }
        Inspection.Foreign foreign = inspected.foreign();
        if (foreign != null) {
            checkOldEnough(foreign.newest());
        }
        governance.change(() -> authorizeTable(table.caller(), finding), change -> {
            change.record(Map.of("action", Remedy.FIX_METADATA.toString()));
            return table;
        });
        format.repair(table, inspected);
        return new Outcome("The entry was rebuilt from the table's own metadata.", true, 0);
    }

    private Authorized authorizeTable(Caller caller, Finding finding) {
        UUID id = requireNonNull(finding.tableId());
        return gate.requireById(
                        caller, Operation.APPLY_RECONCILIATION, id, Set.of(Kind.TABLE), "table " + finding.table())
                .orElseThrow(() -> Kind.TABLE.notFound(String.valueOf(finding.table())));
    }

    private void checkOldEnough(Instant changed) {
        if (changed.plus(safetyAge).isAfter(clock.instant())) {
            throw new Failure(
                    ErrorCode.ABORTED,
                    "It is younger than keydesk.reconciliation.safety-age, until " + changed.plus(safetyAge) + ".");
        }
    }
}
