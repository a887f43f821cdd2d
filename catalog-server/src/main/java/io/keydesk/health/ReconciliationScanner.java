package io.keydesk.health;

import io.keydesk.authz.Authorized;
import io.keydesk.authz.Operation;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.StoragePath;
import io.keydesk.object.ChildStore;
import io.keydesk.object.Securable;
import io.keydesk.product.Product;
import io.keydesk.runtime.ServerLifecycle;
import io.keydesk.storage.ManagedStorage;
import io.keydesk.table.format.CheckMemory;
import io.keydesk.tag.UntaggedCopyFinder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Runs reconciliations in the background, one at a time. */
@Component
class ReconciliationScanner {
    private static final Logger LOG = LoggerFactory.getLogger(ReconciliationScanner.class);
    private static final int MAX_UNFINISHED = 16;
    private static final int BATCH_SIZE = 500;

    /** These are the reconciliations that this server is running or has queued. */
    private final Set<UUID> unfinished = ConcurrentHashMap.newKeySet();

    private final ReconciliationStore scans;
    private final ChildStore children;
    private final ManagedStorage managedStorage;
    private final TableChecker checker;
    private final PolicyChecker policyChecker;
    private final OrphanFinder orphans;
    private final UntaggedCopyFinder copies;
    private final Executor thread;
    private final ServerLifecycle server;

    ReconciliationScanner(
            ReconciliationStore scans,
            ChildStore children,
            ManagedStorage managedStorage,
            TableChecker checker,
            PolicyChecker policyChecker,
            OrphanFinder orphans,
            UntaggedCopyFinder copies,
            @Qualifier(ScannerThread.NAME) Executor thread,
            ServerLifecycle server) {
        this.scans = scans;
        this.children = children;
        this.managedStorage = managedStorage;
        this.checker = checker;
        this.policyChecker = policyChecker;
        this.orphans = orphans;
        this.copies = copies;

        this.thread = thread;
        this.server = server;
    }

    void checkCapacity() {
        if (unfinished.size() >= MAX_UNFINISHED) {
            throw new Failure(
                    ErrorCode.RESOURCE_EXHAUSTED,
                    "This server has " + MAX_UNFINISHED
                            + " reconciliations to run already. Try again when one is done.");
        }
    }

    void start(UUID id, Authorized container) {
        unfinished.add(id);
        thread.execute(() -> {
            try {
                run(id, container);
            } catch (RuntimeException e) {
                LOG.warn("The end of reconciliation {} was not recorded: {}", id, e.toString());
            } finally {
                unfinished.remove(id);
            }
        });
    }

    private void run(UUID id, Authorized container) {
        try {
            List<String> notChecked;
            try (ScanProgress progress = new ScanProgress(scans, id)) {
                notChecked = new Scan(progress, container).run();
            }
            scans.finish(id, notChecked);
        } catch (Failure e) {
            scans.fail(id, e.getMessage());
        } catch (RuntimeException e) {
            LOG.error("Reconciliation {} failed", id, e);
            scans.fail(id, "The server failed. Its log has the cause under this reconciliation's id.");
        }
    }

    private void forEachChild(Securable parent, Kind kind, Consumer<Securable> action) {
        byte[] after = new byte[0];
        List<ChildStore.Child> batch;
        do {
            batch = children.of(parent.id(), kind, /* filter= */ null, after, BATCH_SIZE);
            for (ChildStore.Child child : batch) {
                if (server.isStopping()) {
                    throw new Failure(ErrorCode.UNAVAILABLE, ReconciliationStore.SERVER_STOPPED);
                }
                children.load(child).ifPresent(action);
                after = child.name().key();
            }
        } while (batch.size() == BATCH_SIZE);
    }

    /** Keeps this server's unfinished reconciliations from being shown as failed. */
    @Scheduled(fixedDelay = ReconciliationStore.HEARTBEAT_SECONDS, timeUnit = TimeUnit.SECONDS)
    void sendHeartbeats() {
        try {
            unfinished.forEach(scans::heartbeat);
        } catch (RuntimeException e) {
            LOG.debug("A heartbeat was missed: {}", e.toString());
        }
    }

    /** The state of one running scan. It checks every table first, and then searches managed storage for orphans. */
    private final class Scan {
        private final ScanProgress progress;
        private final Authorized container;
        private final Set<StoragePath> storageToSearch = new LinkedHashSet<>();
        private final List<String> notChecked = new ArrayList<>();
        private long tablesCheckedInPart;
        private boolean catalogHasProducts;
        private boolean usesSharedStorage;

        Scan(ScanProgress progress, Authorized container) {
            this.progress = progress;
            this.container = container;
        }

        /** Stores the findings as it goes, and returns a sentence for each thing that it did not look at. */
        List<String> run() {
            Securable catalog = container.chain().get(1);
            forEachChild(
                    catalog,
                    Kind.SCHEMA,
                    schema -> catalogHasProducts |= Product.of(schema).isPresent());
            Securable target = container.target();
            if (target.kind() == Kind.SCHEMA) {
                scanSchema(target, container.address());
            } else {
                forEachChild(
                        target,
                        Kind.SCHEMA,
                        schema -> scanSchema(schema, container.address().child(Kind.SCHEMA, schema.name())));
            }
            if (tablesCheckedInPart > 0) {
                notChecked.add(tablesCheckedInPart
                        + " table(s) or view(s) were checked only in part, such as those without a log. "
                        + "The health of each says what was left out.");
            }
            addStorageOfContainer();
            for (StoragePath storage : storageToSearch) {
                orphans.findIn(storage, finding -> progress.add(0, List.of(finding)));
            }
            return notChecked;
        }

        private void scanSchema(Securable schema, Address address) {
            // A schema without a root shares its catalog's storage, which the schema's manager may not clean.
            storageToSearch.addAll(orphans.ownStorage(schema));
            forEachChild(
                    schema, Kind.TABLE, table -> scanTable(schema, table, address.child(Kind.TABLE, table.name())));
        }

        private void scanTable(Securable schema, Securable table, Address address) {
            StoragePath location = table.details().location();
            if (location != null && managedStorage.shared().contains(location)) {
                usesSharedStorage = true;
            }
            TableChecker.Result result = checker.check(table, address, CheckMemory.UNCOUNTED);
            if (!result.notChecked().isEmpty()) {
                tablesCheckedInPart++;
            }
            List<Finding> findings = new ArrayList<>(result.findings());
            findings.addAll(policyChecker.check(table, address));
            if (catalogHasProducts && Product.of(schema).isEmpty()) {
                findings.add(new Finding(
                        Finding.Type.NO_PRODUCT,
                        table.id(),
                        address.toString(),
                        Objects.toString(location, ""),
                        0,
                        "Its catalog has data products, and none claims its schema."));
            }
            copies.in(container.caller(), table.id()).stream()
                    .map(UntaggedCopyFinder.Copy::column)
                    .distinct()
                    .forEach(column -> findings.add(Finding.untaggedCopy(table.id(), address, column, null)));
            progress.add(1, findings);
        }

        /**
         * Adds the managed storage of the scanned catalog or schema. Only an admin's scan gets storage that others
         * share.
         */
        private void addStorageOfContainer() {
            Securable target = container.target();
            storageToSearch.addAll(orphans.ownStorage(target));
            Set<StoragePath> shared = new LinkedHashSet<>();
            StoragePath own = managedStorage.of(container.chain());
            if (target.managedLocation().isPresent()) {
                storageToSearch.add(own);
            } else {
                shared.add(own);
            }
            // Tables that are older than their catalog's storage root stay where they were made.
            if (usesSharedStorage) {
                shared.add(managedStorage.shared());
            }
            if (container.permits(Operation.ADMINISTER)) {
                storageToSearch.addAll(shared);
            } else if (!shared.isEmpty()) {
                notChecked.add("Orphans were not looked for in the managed storage that the "
                        + target.kind().noun() + " shares with others. Only an admin's scan searches there.");
            }
        }
    }
}
