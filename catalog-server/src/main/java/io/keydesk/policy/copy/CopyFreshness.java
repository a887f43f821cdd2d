package io.keydesk.policy.copy;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.keydesk.authz.Authorized;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Operation;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.object.Securable;
import io.keydesk.object.SecurableStore;
import io.keydesk.policy.CopyRecipe;
import io.keydesk.policy.ResolvedPolicies;
import io.keydesk.settings.Settings;
import io.keydesk.storage.CopyCheck;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Decides whether a filtered copy may be read, and keeps track of how far each is behind its source. */
@Component
class CopyFreshness implements CopyCheck {
    private static final Duration NOTE_READS_EVERY = Duration.ofMinutes(1);

    private final Gate gate;
    private final CopyStore store;
    private final SourceVersions sources;
    private final SecurableStore securables;
    private final Settings.Filtering limits;
    private final Clock clock;
    private final Counter refusals;

    CopyFreshness(
            Gate gate,
            CopyStore store,
            SourceVersions sources,
            SecurableStore securables,
            Settings settings,
            Clock clock,
            MeterRegistry metrics) {
        this.gate = gate;
        this.store = store;
        this.sources = sources;
        this.securables = securables;
        this.limits = settings.filtering();
        this.clock = clock;
        this.refusals = metrics.counter("keydesk.filtered.unavailable");
    }

    @Override
    public void checkIsReadable(Authorized table) {
        ResolvedPolicies.of(table).ifPresent(policies -> check(table, policies, /* wanted= */ true));
    }

    @Override
    public void checkIsNotStale(Authorized table) {
        ResolvedPolicies.of(table)
                .filter(any -> table.permits(Operation.VEND_READ))
                .ifPresent(policies -> check(table, policies, /* wanted= */ false));
    }

    private void check(Authorized table, ResolvedPolicies policies, boolean wanted) {
        CopyRecipe recipe = policies.recipe();
        if (recipe.flaw() != null) {
            throw gate.refuse(
                    table.caller(),
                    table.operation(),
                    table.subject(),
                    table.caller().name() + " may read only a filtered copy of this table, and none can be made. "
                            + recipe.flaw());
        }
        Copy copy = store.recently(recipe.id())
                .filter(this::isKnownToBeFresh)
                .or(() -> store.byId(recipe.id()))
                .orElse(null);
        if (copy != null
                && copy.readAt()
                        .plus(Comparators.min(
                                NOTE_READS_EVERY, limits.idleTime().dividedBy(4)))
                        .isBefore(clock.instant())) {
            store.markRead(copy);
        }
        if (copy != null && copy.built() != null && !copy.deleting()) {
            if (!isKnownToBeFresh(copy) && !isCurrent(copy)) {
                throw unavailable("is further behind the table than keydesk.filtering.max-staleness allows", copy);
            }
        } else if (wanted) {
            if (copy == null && !store.want(recipe, table.id(), policies.reader(), limits.maxCopies())) {
                refusals.increment();
                throw new Failure(
                        ErrorCode.UNAVAILABLE,
                        "Your filtered copy of this table cannot be made, because the limit of " + limits.maxCopies()
                                + " copies is reached. An admin can raise keydesk.filtering.max-copies.");
            }
            throw unavailable("is being built", copy);
        }
    }

    private boolean isKnownToBeFresh(Copy copy) {
        return copy.built() != null
                && !copy.deleting()
                && copy.built().currentAt().plus(limits.maxStaleness()).isAfter(clock.instant());
    }

    private Failure unavailable(String state, @Nullable Copy copy) {
        refusals.increment();
        return new Failure(
                ErrorCode.UNAVAILABLE,
                "A policy restricts what you see of this table, and your filtered copy " + state + ". "
                        + (copy == null || copy.failure() == null
                                ? "Try again soon. If this lasts, an admin should check that a filter worker is running."
                                : "The last attempt failed: " + copy.failure()));
    }

    /** Looks at the source of a copy that has been built, and stores what it finds. A source that cannot be read counts as changed. */
    @CanIgnoreReturnValue
    boolean isCurrent(Copy copy) {
        return look(List.of(copy));
    }

    /** Does the same for copies that were made from one version of one table, with a single look. */
    @CanIgnoreReturnValue
    boolean look(List<Copy> copies) {
        Copy.Built built = requireNonNull(copies.get(0).built());
        Instant lookedAt = clock.instant();
        boolean isCurrent = securables
                .byId(copies.get(0).tableId())
                .filter(table -> isLatest(table, built.mark()))
                .isPresent();
        copies.forEach(copy -> store.markChecked(copy, requireNonNull(copy.built()), lookedAt, isCurrent));
        return isCurrent;
    }

    private boolean isLatest(Securable table, String mark) {
        try {
            return sources.isLatest(table, mark);
        } catch (Failure unreadable) {
            return false;
        }
    }

    /** Looks at the sources of these copies in turn, and returns false if the time ran out first. */
    boolean lookAtAll(List<Copy> copies, Duration time) {
        Instant deadline = clock.instant().plus(time);
        Map<List<Object>, List<Copy>> bySource = copies.stream()
                .filter(copy -> copy.built() != null)
                .collect(Collectors.groupingBy(
                        copy -> List.of(
                                copy.tableId(), requireNonNull(copy.built()).mark()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        for (List<Copy> alike : bySource.values()) {
            if (clock.instant().isAfter(deadline)) {
                return false;
            }
            look(alike);
        }
        return true;
    }
}
