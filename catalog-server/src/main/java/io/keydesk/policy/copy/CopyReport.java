package io.keydesk.policy.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.keydesk.audit.AuditTrail;
import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Operation;
import io.keydesk.authz.Restriction;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.Name;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.core.StoragePath;
import io.keydesk.object.PageTokens;
import io.keydesk.object.Securable;
import io.keydesk.policy.PolicyResolver;
import io.keydesk.policy.ResolvedPolicies;
import io.keydesk.settings.Settings;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Shows managers the filtered copies of their tables, and lets them delete one. */
@Service
public class CopyReport {
    private static final String LIST = "filtered copies";
    private static final Duration MAX_TIME_FOR_LOOKS = Duration.ofSeconds(2);
    private static final Duration LOOK_AGAIN_AFTER = Duration.ofSeconds(1);

    /**
     * @param firstReader who asked for the copy first. Everyone with the same result shares it
     * @param sourceVersion null before the first build, as {@code currentAt} is
     * @param currentAt the last time at which the copy is known to have been up to date
     */
    public record Entry(
            UUID id,
            Address table,
            StoragePath folder,
            CopyState state,
            Name firstReader,
            List<Restriction.PolicyRef> policies,
            @Nullable String sourceVersion,
            @Nullable Instant currentAt,
            Duration lag,
            long bytes,
            Instant readAt,
            @Nullable String failure) {}

    private final Gate gate;
    private final CopyStore copies;
    private final PartStore parts;
    private final CopyFreshness freshness;
    private final CopyCleaner cleaner;
    private final PolicyResolver resolver;
    private final AuditTrail audit;
    private final PageTokens tokens;
    private final Duration maxStaleness;
    private final Clock clock;

    CopyReport(
            Gate gate,
            CopyStore copies,
            PartStore parts,
            CopyFreshness freshness,
            CopyCleaner cleaner,
            PolicyResolver resolver,
            AuditTrail audit,
            PageTokens tokens,
            Settings settings,
            Clock clock) {
        this.gate = gate;
        this.copies = copies;
        this.parts = parts;
        this.freshness = freshness;
        this.cleaner = cleaner;
        this.resolver = resolver;
        this.audit = audit;
        this.tokens = tokens;
        this.maxStaleness = settings.filtering().maxStaleness();
        this.clock = clock;
    }

    /**
     * Lists the copies of the tables whose grants the caller may read, after a short look at their sources.
     *
     * @param within null for the whole metastore
     */
    public Page<Entry> list(Caller caller, @Nullable Address within, PageRequest request) {
        UUID containerId =
                (within == null ? gate.metastore(caller) : gate.require(caller, Operation.READ_GRANTS, within)).id();
        byte[] after = tokens.position(request, LIST);
        Page<Copy> page = tokens.page(
                copies.all().stream()
                        .sorted(Comparator.comparing(CopyReport::keyOf, Arrays::compareUnsigned))
                        .filter(copy -> Arrays.compareUnsigned(keyOf(copy), after) > 0)
                        .filter(copy -> gate.lookUp(caller, copy.tableId())
                                .filter(table ->
                                        table.chainIds().contains(containerId) && table.permits(Operation.READ_GRANTS))
                                .isPresent())
                        .limit(request.size() + 1L)
                        .toList(),
                request,
                LIST,
                CopyReport::keyOf);
        List<Copy> unchecked = new ArrayList<>(
                copies.uncheckedSince(clock.instant().minus(within == null ? LOOK_AGAIN_AFTER : Duration.ZERO)));
        unchecked.retainAll(new HashSet<>(page.items()));
        var unused = freshness.lookAtAll(unchecked, MAX_TIME_FOR_LOOKS);
        Map<UUID, Long> bytes = parts.bytesByCopy();
        return new Page<>(
                page.items().stream()
                        .flatMap(copy -> copies.byId(copy.id()).stream())
                        .flatMap(copy -> resolver
                                .chainTo(copy.tableId())
                                .map(chain -> entry(copy, chain, bytes.getOrDefault(copy.id(), 0L)))
                                .stream())
                        .toList(),
                page.nextToken());
    }

    private static byte[] keyOf(Copy copy) {
        return (copy.tableId() + "/" + copy.id()).getBytes(UTF_8);
    }

    private Entry entry(Copy copy, List<Securable> chain, long bytes) {
        Instant now = clock.instant();
        Optional<ResolvedPolicies> policies = resolver.resolveAgain(chain, copy.reader())
                .filter(found -> found.recipe().id().equals(copy.id()));
        Copy.Built built = copy.built();
        return new Entry(
                copy.id(),
                Securable.addressOf(chain),
                copy.folder(),
                policies.isEmpty() ? CopyState.DELETING : copy.state(now, maxStaleness),
                copy.reader().name(),
                policies.map(ResolvedPolicies::policies).orElse(List.of()),
                built == null ? null : built.version(),
                built == null ? null : built.currentAt(),
                copy.lag(now),
                bytes,
                copy.readAt(),
                copy.failure());
    }

    /** Returns why copies of a table could not be built. It checks no privileges, and the sentences are those that readers get. */
    public List<String> failuresOf(UUID tableId) {
        return copies.of(tableId).stream()
                .filter(copy -> !copy.deleting())
                .map(Copy::failure)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    /** Deletes a copy. Its next reader has it built afresh. */
    public void delete(Caller caller, UUID id) {
        Failure notFound = new Failure(ErrorCode.NOT_FOUND, "No filtered copy has the id " + id + ".");
        Copy copy = copies.byId(id).orElseThrow(() -> notFound);
        Authorized table = gate.requireById(
                        caller,
                        Operation.DELETE_FILTERED_COPY,
                        copy.tableId(),
                        Set.of(Kind.TABLE),
                        "the table of that copy")
                .orElseThrow(() -> notFound);
        audit.commit(caller.actor()
                .allowed(
                        clock.instant(),
                        table.operation(),
                        table.subject(),
                        Map.of("url", copy.folder().toString())));
        cleaner.delete(copy);
    }
}
