package io.keydesk.policy.copy;

import static java.util.Objects.requireNonNull;

import io.delta.kernel.exceptions.KernelEngineException;
import io.delta.kernel.exceptions.KernelException;
import io.keydesk.audit.AuditTrail;
import io.keydesk.authz.Caller;
import io.keydesk.authz.FilterWorkerGate;
import io.keydesk.authz.Operation;
import io.keydesk.change.AuditEvent;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.StoragePath;
import io.keydesk.object.Securable;
import io.keydesk.policy.CopyRecipe;
import io.keydesk.policy.PolicyResolver;
import io.keydesk.settings.Settings;
import io.keydesk.storage.CredentialVendor;
import io.keydesk.storage.files.Folder;
import io.keydesk.storage.key.VendedKey;
import io.keydesk.table.state.DataFormat;
import io.keydesk.table.state.FilteredCopy;
import io.keydesk.table.state.TableDetails;
import io.keydesk.table.state.TableState;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Hands the building of filtered copies to workers, one lease at a time. Every step checks the lease, and the policies, again. */
@Service
public class LeaseService {
    private static final Duration MAX_TIME_FOR_LOOKS = Duration.ofSeconds(2);
    private static final Duration SCRATCH_OUTLIVES_KEYS_BY = Duration.ofMinutes(5);
    private static final int MAX_SOURCES_PER_PART = 10_000;
    private static final Pattern SHORT_WORD = Pattern.compile("[\\w.:+=/-]{1,64}");

    /** What a worker needs to bring one copy up to date. */
    public record Lease(
            UUID id,
            Address table,
            DataFormat format,
            List<StoragePath> sourceFolders,
            SourceVersions.Pinned version,
            StoragePath scratch,
            CopyRecipe recipe,
            List<Part> parts) {}

    /** @param more whether work may be left that this answer does not give: sources to look at, or leases that other workers hold */
    public record Offer(@Nullable Lease lease, boolean more, List<String> failed) {}

    public record Keys(VendedKey source, VendedKey scratch) {}

    /** A copy that the policies still give to its reader. */
    private record Wanted(Copy copy, List<Securable> chain, CopyRecipe recipe) {
        Securable table() {
            return chain.get(chain.size() - 1);
        }
    }

    private final FilterWorkerGate gate;
    private final CopyStore copies;
    private final PartStore parts;
    private final CopyFreshness freshness;
    private final CopyPublisher publisher;
    private final CopyCleaner cleaner;
    private final GarbageCollector garbage;
    private final SourceVersions sources;
    private final PolicyResolver resolver;
    private final CredentialVendor vendor;
    private final AuditTrail audit;
    private final Duration scratchLife;
    private final Clock clock;

    LeaseService(
            FilterWorkerGate gate,
            CopyStore copies,
            PartStore parts,
            CopyFreshness freshness,
            CopyPublisher publisher,
            CopyCleaner cleaner,
            GarbageCollector garbage,
            SourceVersions sources,
            PolicyResolver resolver,
            CredentialVendor vendor,
            AuditTrail audit,
            Settings settings,
            Clock clock) {
        this.gate = gate;
        this.copies = copies;
        this.parts = parts;
        this.freshness = freshness;
        this.publisher = publisher;
        this.cleaner = cleaner;
        this.garbage = garbage;
        this.sources = sources;
        this.resolver = resolver;
        this.vendor = vendor;
        this.audit = audit;
        this.scratchLife = settings.vendingTtl().plus(SCRATCH_OUTLIVES_KEYS_BY);
        this.clock = clock;
    }

    /**
     * Looks for changed sources, and leases the copy that has waited longest.
     *
     * @param checkedWithin a source that was looked at this recently is not looked at again
     * @param failedWithin a copy that has failed this recently is not tried again
     */
    public Offer lease(Caller caller, Duration checkedWithin, Duration failedWithin) {
        gate.require(caller);
        Instant now = clock.instant();
        boolean more = !freshness.lookAtAll(copies.uncheckedSince(now.minus(checkedWithin)), MAX_TIME_FOR_LOOKS);
        List<String> failed = new ArrayList<>();
        for (Copy copy : copies.needingWork(now.minus(failedWithin))) {
            UUID leaseId = UUID.randomUUID();
            if (!copies.lease(copy, leaseId, caller.id())) {
                more = true;
                continue;
            }
            try {
                return new Offer(prepare(copy, leaseId), more, failed);
            } catch (Failure e) {
                copies.fail(copy, leaseId, e.getMessage());
                if (e.code() != ErrorCode.ABORTED) {
                    failed.add("A copy of "
                            + resolver.chainTo(copy.tableId())
                                    .map(Securable::addressOf)
                                    .map(Address::toString)
                                    .orElse("a table")
                            + " could not be built: " + e.getMessage());
                }
            }
        }
        return new Offer(null, more, failed);
    }

    /** Reading the source's version can change the table's columns, so the copy is checked after that. */
    private Lease prepare(Copy copy, UUID leaseId) {
        SourceVersions.Pinned version = sources.pin(stillWanted(copy).chain());
        Wanted wanted = stillWanted(copy);
        copies.pin(copy, leaseId, version.mark());
        garbage.deleteAfter(copy.scratchFolder(leaseId), GarbageCollector.WHOLE_FOLDER, scratchLife);
        Securable table = wanted.table();
        return new Lease(
                leaseId,
                Securable.addressOf(wanted.chain()),
                requireNonNull(table.details(TableDetails.class).format()),
                table.folders(),
                version,
                copy.scratchFolder(leaseId),
                wanted.recipe(),
                parts.of(copy.id()));
    }

    private Wanted stillWanted(Copy copy) {
        Optional<Wanted> wanted = resolver.chainTo(copy.tableId())
                .flatMap(chain -> cleaner.recipeOf(copy, chain).map(recipe -> new Wanted(copy, chain, recipe)));
        if (wanted.isEmpty()) {
            cleaner.delete(copy);
            throw CopyPublisher.leaseIsLost();
        }
        return wanted.get();
    }

    private Wanted held(Caller caller, UUID leaseId) {
        gate.require(caller);
        return stillWanted(copies.underLease(leaseId)
                .filter(copy -> caller.id().equals(requireNonNull(copy.lease()).holderId()) && copies.renew(leaseId))
                .orElseThrow(CopyPublisher::leaseIsLost));
    }

    /** A lease that is not renewed for half a minute can be taken by another worker. */
    public void renew(Caller caller, UUID leaseId) {
        garbage.deleteAfter(
                held(caller, leaseId).copy().scratchFolder(leaseId), GarbageCollector.WHOLE_FOLDER, scratchLife);
    }

    /** Vends a key that reads the source, and one that writes the lease's scratch folder. Both are audited as keys for the table. */
    public Keys keys(Caller caller, UUID leaseId) {
        Wanted wanted = held(caller, leaseId);
        Securable table = wanted.table();
        StoragePath folder = wanted.copy().scratchFolder(leaseId);
        garbage.deleteAfter(folder, GarbageCollector.WHOLE_FOLDER, scratchLife);
        List<Securable> toScratch = new ArrayList<>(wanted.chain());
        toScratch.set(
                toScratch.size() - 1,
                table.with(
                        TableDetails.ofCopy(folder, new FilteredCopy(leaseId, TableState.of(List.of(), null, null))),
                        table.updated()));
        try {
            return new Keys(
                    vendor.forObject(gate.forKey(caller, wanted.chain(), false)),
                    vendor.forObject(gate.forKey(caller, toScratch, true)));
        } catch (Failure e) {
            copies.fail(wanted.copy(), leaseId, "The worker got no key. " + e.getMessage());
            throw e;
        }
    }

    public void addPart(Caller caller, UUID leaseId, Part part) {
        Wanted wanted = held(caller, leaseId);
        if (part.sources().size() > MAX_SOURCES_PER_PART
                || !part.sources().stream().allMatch(SHORT_WORD.asMatchPredicate())) {
            throw Failure.invalid("sources must be up to 10,000 digests of up to 64 letters and digits.");
        }
        try {
            publisher.addPart(wanted.copy(), leaseId, part);
        } catch (IOException e) {
            throw Folder.failure("The files could not be brought into the copy", e);
        }
    }

    /** Makes these parts the copy, and ends the lease. */
    public void commit(Caller caller, UUID leaseId, Set<UUID> partIds, String version) {
        Wanted wanted = held(caller, leaseId);
        if (!SHORT_WORD.matcher(version).matches()) {
            throw Failure.invalid("source_version must be a number or a time.");
        }
        Copy copy = wanted.copy();
        audit.commit(caller.actor()
                .allowed(
                        clock.instant(),
                        Operation.BUILD_FILTERED_COPY,
                        new AuditEvent.Subject(copy.tableId(), Securable.addressOf(wanted.chain())),
                        Map.of("url", copy.folder().toString(), "version", version)));
        try {
            publisher.commit(
                    copy,
                    wanted.recipe(),
                    leaseId,
                    partIds,
                    version,
                    wanted.table().details().isReadByListing());
        } catch (FileAlreadyExistsException e) {
            throw CopyPublisher.leaseIsLost();
        } catch (IOException e) {
            throw Folder.failure("The copy's log could not be written", e);
        } catch (KernelException | KernelEngineException e) {
            cleaner.delete(copy);
            throw new Failure(
                    ErrorCode.ABORTED,
                    "The copy's log cannot be read, so the copy is deleted. Its next reader will ask for it again.");
        }
    }

    /**
     * Ends a lease whose work has failed.
     *
     * @param why is shown to restricted readers, so it must hold no value and no file's name
     */
    public void fail(Caller caller, UUID leaseId, String why) {
        copies.fail(held(caller, leaseId).copy(), leaseId, Failure.printable(why));
    }
}
