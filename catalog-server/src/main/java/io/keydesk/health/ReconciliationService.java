package io.keydesk.health;

import static java.util.Objects.requireNonNull;

import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Governance;
import io.keydesk.authz.Operation;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.object.PageTokens;
import io.keydesk.policy.RestrictedFolderService;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.stereotype.Service;

/** Starts scans of a catalog or schema, shows them, and acts on their findings. */
@Service
public class ReconciliationService {
    private static final String LIST_NAME = "reconciliations";
    private static final Instant END_OF_TIME = Instant.parse("9999-01-01T00:00:00Z");
    private static final int BATCH_SIZE = 500;
    private static final PageRequest FIRST_PAGE = PageRequest.of(null, null);

    /**
     * A scan with one page of its findings.
     *
     * @param spared how many findings, on any page, an apply has tried and left as they were
     */
    public record Report(Reconciliation scan, Address within, Page<Reconciliation.Item> findings, long spared) {}

    /** A scan as a list shows it, with the number of its findings that no apply has settled. */
    public record Summary(Reconciliation scan, Address within, long openFindings) {}

    /**
     * The unsettled findings that one remedy would be tried on.
     *
     * @param first the first few of them
     */
    public record Reach(Remedy remedy, long findings, long bytes, List<Finding> first) {
        private static final int MAX_NAMED = 10;

        private Reach plus(Finding finding) {
            List<Finding> named = first.size() < MAX_NAMED
                    ? Stream.concat(first.stream(), Stream.of(finding)).toList()
                    : first;
            return new Reach(remedy, findings + 1, bytes + finding.bytes(), named);
        }
    }

    private final Gate gate;
    private final Governance governance;
    private final ReconciliationStore scans;
    private final ReconciliationScanner scanner;
    private final FindingRepairer repairer;
    private final PageTokens tokens;
    private final RestrictedFolderService restrictedFolders;

    ReconciliationService(
            Gate gate,
            Governance governance,
            ReconciliationStore scans,
            ReconciliationScanner scanner,
            FindingRepairer repairer,
            PageTokens tokens,
            RestrictedFolderService restrictedFolders) {
        this.restrictedFolders = restrictedFolders;
        this.gate = gate;
        this.governance = governance;
        this.scans = scans;
        this.scanner = scanner;
        this.repairer = repairer;
        this.tokens = tokens;
    }

    /** Queues a scan, and returns without waiting for it. */
    public Report start(Caller caller, Address within) {
        Authorized container = gate.require(caller, Operation.RECONCILE, within);
        scanner.checkCapacity();
        UUID id = governance.change(() -> gate.require(container, Operation.RECONCILE), change -> {
            UUID newId = scans.add(container.target().id(), change.stamp());
            change.record(Map.of("id", newId.toString()));
            return newId;
        });
        scanner.start(id, container);
        return get(caller, id, FIRST_PAGE);
    }

    public Report get(Caller caller, UUID id, PageRequest request) {
        Reconciliation scan = scan(id);
        Address within = authorize(caller, Operation.RECONCILE, scan).address();
        String listName = "findings of " + id;
        return new Report(
                scan,
                within,
                tokens.pageByNumber(
                                scans.findings(id, tokens.number(request, listName), request.size() + 1),
                                request,
                                listName,
                                Reconciliation.Item::id)
                        .map(item -> shownTo(caller, item)),
                scans.countSpared(id));
    }

    /** A finding can name a table's files, which a caller who is restricted there must not learn. */
    private Reconciliation.Item shownTo(Caller caller, Reconciliation.Item item) {
        UUID tableId = item.finding().tableId();
        if (tableId == null
                || !gate.lookUp(caller, tableId)
                        .map(table -> table.restriction().isPresent())
                        .orElseGet(() -> restrictedFolders.holdsFilesOf(tableId))) {
            return item;
        }
        String outcome = item.outcome() == null || item.settled() ? item.outcome() : "Spared.";
        return new Reconciliation.Item(item.id(), item.finding().withoutValues(), outcome, item.settled());
    }

    /** Lists the scans of the catalogs and schemas that the caller may scan, the newest first. */
    public Page<Summary> list(Caller caller, PageRequest request) {
        // A page's position is the start of the last scan that was listed, in microseconds.
        long position = tokens.number(request, LIST_NAME);
        Instant before = position == 0 ? END_OF_TIME : Instant.EPOCH.plus(position, ChronoUnit.MICROS);
        Map<UUID, Address> allowed = new HashMap<>();
        for (UUID id : scans.scannedContainers()) {
            gate.lookUp(caller, id)
                    .filter(container -> container.permits(Operation.RECONCILE))
                    .ifPresent(container -> allowed.put(id, container.address()));
        }
        List<Summary> found = scans.startedBefore(allowed.keySet(), before, request.size() + 1).stream()
                .map(scan ->
                        new Summary(scan, requireNonNull(allowed.get(scan.withinId())), scans.countOpen(scan.id())))
                .toList();
        return tokens.pageByNumber(
                found,
                request,
                LIST_NAME,
                last -> ChronoUnit.MICROS.between(
                        Instant.EPOCH, last.scan().started().at()));
    }

    /** Says what {@link #apply} would try. A remedy that treats none of the unsettled findings is left out. */
    public List<Reach> reachOf(Caller caller, UUID id, Set<Remedy> remedies) {
        authorize(caller, Operation.APPLY_RECONCILIATION, scan(id));
        Map<Remedy, Reach> reach = new EnumMap<>(Remedy.class);
        forEachUnsettled(
                id,
                item -> remedies.stream()
                        .filter(remedy -> remedy.treats(item.finding()))
                        .forEach(remedy -> reach.put(
                                remedy,
                                reach.getOrDefault(remedy, new Reach(remedy, 0, 0, List.of()))
                                        .plus(shownTo(caller, item).finding()))));
        return List.copyOf(reach.values());
    }

    /**
     * Applies the remedies to the unsettled findings of a finished scan. It can be called again, with other remedies or
     * for the findings that were spared.
     */
    public Report apply(Caller caller, UUID id, Set<Remedy> remedies) {
        Reconciliation scan = scan(id);
        Supplier<Authorized> container = () -> authorize(caller, Operation.APPLY_RECONCILIATION, scan);
        governance.change(container, change -> {
            if (remedies.isEmpty()) {
                throw Failure.invalid("actions must name at least one of: delete-storage, drop-catalog, fix-metadata.");
            }
            if (scan.state() != Reconciliation.State.DONE) {
                throw new Failure(
                        ErrorCode.FAILED_PRECONDITION,
                        "The reconciliation is " + scan.state() + ", and only one that is DONE can be applied.");
            }
            change.record(Map.of(
                    "id",
                    id.toString(),
                    "actions",
                    remedies.stream().map(Remedy::toString).sorted().toList()));
            return id;
        });
        forEachUnsettled(id, item -> applyToFinding(container, scan, item, remedies));
        return get(caller, id, FIRST_PAGE);
    }

    private void forEachUnsettled(UUID id, Consumer<Reconciliation.Item> action) {
        List<Reconciliation.Item> batch = scans.findings(id, 0, BATCH_SIZE);
        while (!batch.isEmpty()) {
            batch.stream().filter(item -> !item.settled()).forEach(action);
            batch = scans.findings(id, batch.get(batch.size() - 1).id(), BATCH_SIZE);
        }
    }

    private void applyToFinding(
            Supplier<Authorized> container, Reconciliation scan, Reconciliation.Item item, Set<Remedy> remedies) {
        for (Remedy remedy : remedies) {
            if (remedy.treats(item.finding())) {
                FindingRepairer.Outcome outcome = repairer.apply(
                        container, remedy, item.finding(), scan.started().at());
                scans.recordOutcome(scan.id(), item.id(), outcome);
            }
        }
    }

    private Reconciliation scan(UUID id) {
        return scans.byId(id).orElseThrow(() -> notFound(id));
    }

    private Authorized authorize(Caller caller, Operation operation, Reconciliation scan) {
        return gate.requireById(
                        caller,
                        operation,
                        scan.withinId(),
                        Set.of(Kind.CATALOG, Kind.SCHEMA),
                        "what reconciliation " + scan.id() + " scanned")
                .orElseThrow(() -> notFound(scan.id()));
    }

    private static Failure notFound(UUID id) {
        return new Failure(ErrorCode.NOT_FOUND, "Reconciliation not found: " + id);
    }
}
