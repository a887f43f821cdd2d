package io.keydesk.table.iceberg;

import static java.util.Objects.requireNonNull;

import io.keydesk.access.Authorized;
import io.keydesk.access.Caller;
import io.keydesk.access.Operation;
import io.keydesk.audit.AuditEvent;
import io.keydesk.audit.AuditTrail;
import io.keydesk.domain.Address;
import io.keydesk.domain.ErrorCode;
import io.keydesk.domain.Failure;
import io.keydesk.domain.Stamp;
import io.keydesk.domain.TableState;
import io.keydesk.store.TableStates;
import io.keydesk.store.Transactions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Commits: write each new metadata file, then move all the pointers at once, if none has moved. */
@Service
public class IcebergCommits {
    private static final int ATTEMPTS = 20;
    private static final int MAX_TABLES = 100;

    public record Wanted(Address address, UpdateTableRequest request) {}

    /** @param draft null if the request changes nothing */
    private record Step(
            Authorized table,
            MetadataFiles.Stored base,
            @Nullable Draft draft) {
        UUID id() {
            return table.target().id();
        }
    }

    private record Swap(
            Authorized table,
            MetadataFiles.Stored base,
            MetadataFiles.Stored next,
            @Nullable Draft draft) {}

    private final Names names;
    private final Transactions transactions;
    private final TableStates states;
    private final AuditTrail audit;
    private final MetadataFiles files;
    private final Relocation relocation;
    private final IcebergCreation creation;

    IcebergCommits(
            Names names,
            Transactions transactions,
            TableStates states,
            AuditTrail audit,
            MetadataFiles files,
            Relocation relocation,
            IcebergCreation creation) {
        this.names = names;
        this.transactions = transactions;
        this.states = states;
        this.audit = audit;
        this.files = files;
        this.relocation = relocation;
        this.creation = creation;
    }

    public Loaded commit(Caller caller, Wanted wanted, Sort sort) {
        if (sort == Sort.TABLE && creates(wanted)) {
            if (wanted.request().requirements().size() > 1) {
                throw Failure.invalid("assert-create must be a commit's only requirement.");
            }
            return creation.commitCreate(
                    caller, wanted.address(), wanted.request().updates());
        }
        Swap done = commit(caller, List.of(wanted), sort).get(0);
        return new Loaded(
                done.table().target().id(), done.next().file(), done.next().json(), null);
    }

    public void commitTogether(Caller caller, List<Wanted> all) {
        if (all.size() > MAX_TABLES
                || all.stream().map(Wanted::address).distinct().count() < all.size()) {
            throw Failure.invalid("A transaction may change up to 100 tables, each once.");
        }
        if (all.size() == 1) {
            commit(caller, all.get(0), Sort.TABLE);
        } else if (all.stream().anyMatch(IcebergCommits::creates)) {
            throw Failure.invalid("A transaction of several tables cannot create one. Commit the new table by itself.");
        } else {
            commit(caller, all, Sort.TABLE);
        }
    }

    private static boolean creates(Wanted wanted) {
        return wanted.request().requirements().stream()
                .anyMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance);
    }

    /** Register with overwrite: makes another of the table's own files the current one. */
    void repoint(Caller caller, Address address, Sort sort, String file) {
        repoint(names.writable(caller, Operation.COMMIT, address, sort), file, current -> true);
    }

    /** @param replaceable is asked about the current file, under the table's lock */
    void repoint(Authorized table, String file, Predicate<String> replaceable) {
        MetadataFiles.Stored next = files.read(table.target().folders(), file, Sort.of(table.target()));
        Draft draft = Draft.of(next.metadata());
        if (relocation.check(table, draft)) {
            throw Failure.invalid("The metadata file names a location outside the table's own.");
        }
        transactions.run(() -> {
            TableState old = states.lock(table.target().id());
            if (!replaceable.test(pointer(old))) {
                throw new Failure(ErrorCode.ABORTED, "The table has had a commit in the meantime.");
            }
            return move(table, old, draft, file);
        });
    }

    private List<Swap> commit(Caller caller, List<Wanted> all, Sort sort) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            List<Authorized> tables = all.stream()
                    .map(wanted -> names.writable(caller, Operation.COMMIT, wanted.address(), sort))
                    .toList();
            List<Step> steps = IntStream.range(0, all.size())
                    .mapToObj(i -> prepare(tables.get(i), all.get(i).request()))
                    .sorted(Comparator.comparing(Step::id))
                    .toList();
            List<Swap> swaps = new ArrayList<>();
            boolean mayHaveMoved = false;
            try {
                steps.forEach(step -> swaps.add(write(step)));
                mayHaveMoved = true;
                if (transactions.run(() -> swap(swaps))) {
                    swaps.stream()
                            .filter(swap -> swap.draft() != null)
                            .forEach(swap -> files.superseded(swap.table().target(), swap.base(), swap.next()));
                    return swaps;
                }
                mayHaveMoved = false;
            } finally {
                if (!mayHaveMoved) {
                    swaps.stream()
                            .filter(swap -> swap.draft() != null)
                            .forEach(swap -> files.discard(
                                    swap.table().target(), swap.next().file()));
                    steps.forEach(step -> Optional.ofNullable(step.draft())
                            .ifPresent(draft -> relocation.undo(
                                    step.table(), draft, step.base().file())));
                }
            }
            LockSupport.parkNanos(Duration.ofMillis(ThreadLocalRandom.current().nextLong(10L << Math.min(attempt, 5)))
                    .toNanos());
        }
        throw new Failure(
                ErrorCode.COMMIT_VERSION_CONFLICT,
                "Other commits kept winning, and this one changed nothing. Try again.");
    }

    /** All that can refuse the request, and nothing that changes anything. */
    private Step prepare(Authorized table, UpdateTableRequest request) {
        MetadataFiles.Stored base =
                files.current(table.target(), pointer(states.of(table.target().id())));
        Metadata next = Metadata.checked(() -> base.metadata().updated(request));
        if (next.equals(base.metadata())) {
            return new Step(table, base, null);
        }
        Draft draft = Draft.of(next);
        relocation.check(table, draft);
        return new Step(table, base, draft);
    }

    private Swap write(Step step) {
        Draft draft = step.draft();
        if (draft == null) {
            return new Swap(step.table(), step.base(), step.base(), null);
        }
        Authorized table = relocation.follow(step.table(), draft);
        return new Swap(
                table,
                step.base(),
                files.write(table.target(), draft, step.base().file()),
                draft);
    }

    /** Rows are locked in the order of their ids, so two transactions cannot wait for each other. */
    private boolean swap(List<Swap> swaps) {
        List<TableState> locked = swaps.stream()
                .map(swap -> states.lock(swap.table().target().id()))
                .toList();
        if (!locked.stream()
                .map(IcebergCommits::pointer)
                .toList()
                .equals(swaps.stream().map(swap -> swap.base().file()).toList())) {
            return false;
        }
        // A failed move may have given back the folder that this commit wrote to.
        if (swaps.stream()
                .anyMatch(swap -> !states.lockedDetails(swap.table().target().id())
                        .folders()
                        .containsAll(swap.table().target().folders()))) {
            return false;
        }
        for (int i = 0; i < swaps.size(); i++) {
            Swap swap = swaps.get(i);
            if (swap.draft() != null) {
                move(swap.table(), locked.get(i), swap.draft(), swap.next().file());
            }
        }
        return true;
    }

    private TableState move(Authorized table, TableState old, Draft draft, String file) {
        Instant now = Instant.now();
        TableState shown = draft.state();
        // A comment that was set through the Unity Catalog API stays until the metadata has one.
        String comment =
                shown.comment() != null || old.properties().containsKey("comment") ? shown.comment() : old.comment();
        TableState next = old.revised(
                        shown.columns(),
                        shown.properties(),
                        comment,
                        new Stamp(table.caller().name().toString(), now))
                .withView(shown.view())
                .withIceberg(new TableState.Iceberg(file, draft.folder()));
        states.replace(table.target().id(), next);
        audit.addToTransaction(table.caller()
                .event(
                        now,
                        table.operation(),
                        table.subject(),
                        AuditEvent.Outcome.ALLOWED,
                        null,
                        Map.of("metadata_location", file)));
        return next;
    }

    private static String pointer(TableState state) {
        return requireNonNull(state.iceberg()).file();
    }
}
