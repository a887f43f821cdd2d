package io.keydesk.policy.copy;

import com.google.common.collect.Comparators;
import io.keydesk.change.CatalogEvent;
import io.keydesk.core.Failure;
import io.keydesk.object.Securable;
import io.keydesk.policy.CopyRecipe;
import io.keydesk.policy.PolicyResolver;
import io.keydesk.policy.ResolvedPolicies;
import io.keydesk.runtime.ServerLifecycle;
import io.keydesk.settings.Settings;
import io.keydesk.storage.FolderOpener;
import io.keydesk.table.conversion.ConversionService;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.event.TransactionalEventListener;

/** Deletes the filtered copies that no longer match the policies or that nobody reads, and keeps the metrics of the rest. */
@Component
class CopyCleaner {
    private static final Logger LOG = LoggerFactory.getLogger(CopyCleaner.class);
    private static final Duration ROUND = Duration.ofSeconds(30);

    /** A change on this replica sets this, so that its copies go at once. The regular round covers a replica that stopped before then. */
    private final AtomicBoolean changed = new AtomicBoolean();

    private final CopyStore copies;
    private final PartStore parts;
    private final GarbageCollector garbage;
    private final PolicyResolver resolver;
    private final FolderOpener folders;
    private final ConversionService conversions;
    private final CopyMetrics metrics;
    private final ServerLifecycle server;
    private final Duration idleTime;
    private final Clock clock;
    private Instant nextRound = Instant.MIN;
    private boolean anyCopies;

    CopyCleaner(
            CopyStore copies,
            PartStore parts,
            GarbageCollector garbage,
            PolicyResolver resolver,
            FolderOpener folders,
            ConversionService conversions,
            CopyMetrics metrics,
            ServerLifecycle server,
            Settings settings,
            Clock clock) {
        this.copies = copies;
        this.parts = parts;
        this.garbage = garbage;
        this.resolver = resolver;
        this.folders = folders;
        this.conversions = conversions;
        this.metrics = metrics;
        this.server = server;
        this.idleTime = settings.filtering().idleTime();
        this.clock = clock;
    }

    /** Returns the copy's recipe, or empty if the policies would now give its reader another copy, or none. */
    Optional<CopyRecipe> recipeOf(Copy copy, List<Securable> chain) {
        return resolver.resolveAgain(chain, copy.reader())
                .map(ResolvedPolicies::recipe)
                .filter(recipe -> recipe.id().equals(copy.id()));
    }

    /** Stops the copy from being served, and has its files deleted in the background. */
    void delete(Copy copy) {
        copies.markDeleting(copy);
        changed.set(true);
    }

    @TransactionalEventListener(
            classes = {
                CatalogEvent.PoliciesChanged.class,
                CatalogEvent.Retagged.class,
                CatalogEvent.DefinitionChanged.class,
                CatalogEvent.ObjectChanged.class,
                CatalogEvent.ObjectsDropped.class
            })
    void noteChange() {
        changed.set(true);
    }

    @Scheduled(fixedDelay = 500)
    void clean() {
        try {
            if (changed.getAndSet(false) || clock.instant().isAfter(nextRound)) {
                nextRound = clock.instant().plus(Comparators.min(ROUND, idleTime));
                anyCopies = cleanCopies();
                anyCopies |= garbage.collectSome();
            }
            boolean more = anyCopies;
            while (more && !changed.get() && !server.isStopping()) {
                more = garbage.collectSome();
            }
        } catch (RuntimeException e) {
            LOG.info("The filtered copies were not cleaned up: {}", Failure.quote(String.valueOf(e.getMessage())));
        }
    }

    private boolean cleanCopies() {
        List<Copy> all = copies.all();
        List<Copy> unwanted = all.stream()
                .filter(copy -> copy.deleting()
                        || copy.readAt().plus(idleTime).isBefore(clock.instant())
                        || resolver.chainTo(copy.tableId())
                                .flatMap(chain -> recipeOf(copy, chain))
                                .isEmpty())
                .toList();
        unwanted.forEach(copies::markDeleting);
        for (Copy copy : unwanted) {
            try {
                purge(copy);
            } catch (IOException | Failure e) {
                LOG.warn(
                        "The filtered copy in {} is not deleted yet: {}",
                        copy.folder(),
                        Failure.quote(String.valueOf(e.getMessage())));
            }
        }
        metrics.update(unwanted.isEmpty() ? all : copies.all());
        return !all.isEmpty();
    }

    private void purge(Copy copy) throws IOException {
        UUID leaseId = UUID.randomUUID();
        boolean held = copies.leaseForDeletion(copy, leaseId);
        while (held && folders.open(copy.folder(), true).purgeSome()) {
            held = !server.isStopping() && copies.renew(leaseId);
        }
        if (held && copies.renew(leaseId)) {
            parts.keepOnly(copy.id(), Set.of());
            conversions.forget(copy.id());
            copies.delete(copy, leaseId);
        }
    }
}
