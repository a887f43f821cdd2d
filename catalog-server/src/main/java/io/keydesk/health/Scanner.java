package io.keydesk.health;

import io.keydesk.access.Authorized;
import io.keydesk.access.Operation;
import io.keydesk.domain.Address;
import io.keydesk.domain.ErrorCode;
import io.keydesk.domain.Failure;
import io.keydesk.domain.Finding;
import io.keydesk.domain.Kind;
import io.keydesk.domain.Product;
import io.keydesk.domain.Securable;
import io.keydesk.domain.StoragePath;
import io.keydesk.domain.Threads;
import io.keydesk.storage.Locations;
import io.keydesk.store.Scans;
import io.keydesk.store.Securables;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/** Runs reconciliations in the background, one at a time. */
@Component
class Scanner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Scanner.class);
    private static final int MOST_WAITING = 16;
    private static final int BATCH = 500;

    private final ExecutorService thread = Executors.newSingleThreadExecutor(new CustomizableThreadFactory("scanner-"));
    private final ScheduledExecutorService heart =
            Executors.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("scanner-heart-"));
    private final Set<UUID> own = ConcurrentHashMap.newKeySet();
    private final Scans scans;
    private final Securables securables;
    private final Locations locations;
    private final Checkup checkup;
    private final Orphans orphans;

    Scanner(Scans scans, Securables securables, Locations locations, Checkup checkup, Orphans orphans) {
        this.scans = scans;
        this.securables = securables;
        this.locations = locations;
        this.checkup = checkup;
        this.orphans = orphans;
        var unused = heart.scheduleWithFixedDelay(
                this::beat, Scans.HEARTBEAT.toSeconds(), Scans.HEARTBEAT.toSeconds(), TimeUnit.SECONDS);
    }

    void checkRoom() {
        if (own.size() >= MOST_WAITING) {
            throw new Failure(
                    ErrorCode.RESOURCE_EXHAUSTED,
                    "This server has 16 reconciliations to run already. Try again when one is done.");
        }
    }

    void start(UUID id, Authorized container) {
        own.add(id);
        thread.execute(() -> {
            try {
                scans.finish(id, attempt(id, container));
            } catch (RuntimeException e) {
                LOG.warn("The end of reconciliation {} was not recorded: {}", id, e.toString());
            } finally {
                own.remove(id);
            }
        });
    }

    /** Returns why it failed, or null. */
    private @Nullable String attempt(UUID id, Authorized container) {
        try {
            scan(id, container);
            return null;
        } catch (Failure e) {
            return e.getMessage();
        } catch (RuntimeException e) {
            LOG.error("Reconciliation {} failed", id, e);
            return "The server failed. Its log has the cause under this reconciliation's id.";
        }
    }

    private void scan(UUID id, Authorized container) {
        Set<StoragePath> storage = new LinkedHashSet<>();
        Securable target = container.target();
        AtomicBoolean hasProducts = new AtomicBoolean();
        eachChild(
                container.chain().get(1),
                Kind.SCHEMA,
                schema -> hasProducts.compareAndSet(false, Product.of(schema).isPresent()));
        Consumer<Securable> scanSchema = schema -> {
            // A schema without a root shares its catalog's storage, which is not the schema's manager's to clean.
            schema.managedLocation().ifPresent(storage::add);
            Address address = schema.equals(target)
                    ? container.address()
                    : container.address().child(Kind.SCHEMA, schema.name());
            eachChild(schema, Kind.TABLE, table -> {
                Address name = address.child(Kind.TABLE, table.name());
                List<Finding> findings = new ArrayList<>(checkup.of(table, name).findings());
                if (hasProducts.get() && Product.of(schema).isEmpty()) {
                    findings.add(new Finding(
                            Finding.Type.NO_PRODUCT,
                            table.id(),
                            name.toString(),
                            Objects.toString(table.details().location(), ""),
                            0,
                            "Its catalog has data products, and none claims its schema."));
                }
                scans.progress(id, 1, findings);
            });
        };
        if (target.kind() == Kind.SCHEMA) {
            scanSchema.accept(target);
        } else {
            eachChild(target, Kind.SCHEMA, scanSchema);
        }
        StoragePath nearest = locations.managedStorage(container.chain());
        if (target.managedLocation().isPresent() || container.permits(Operation.ADMINISTER)) {
            storage.add(nearest);
        }
        storage.forEach(folder -> orphans.in(folder, finding -> scans.progress(id, 0, List.of(finding))));
    }

    private void eachChild(Securable parent, Kind kind, Consumer<Securable> visit) {
        byte[] after = new byte[0];
        List<Securable> batch;
        do {
            batch = securables.children(parent.id(), kind, null, after, BATCH);
            for (Securable child : batch) {
                if (thread.isShutdown()) {
                    throw new Failure(ErrorCode.UNAVAILABLE, "The server that ran it has stopped. Start another.");
                }
                visit.accept(child);
                after = child.name().key();
            }
        } while (batch.size() == BATCH);
    }

    private void beat() {
        try {
            own.forEach(id -> scans.progress(id, 0, List.of()));
        } catch (RuntimeException e) {
            LOG.debug("A heartbeat was missed: {}", e.toString());
        }
    }

    @Override
    public void close() {
        Threads.finish(thread);
        Threads.finish(heart);
    }
}
