package io.keydesk.audit;

import static java.util.stream.Collectors.joining;

import io.keydesk.domain.Activity;
import io.keydesk.domain.AuditEntry;
import io.keydesk.domain.AuditFilter;
import io.keydesk.domain.Name;
import io.keydesk.domain.Principal;
import io.keydesk.store.Conditions;
import io.keydesk.store.Past;
import io.keydesk.store.Principals;
import io.keydesk.store.Securables;
import jakarta.persistence.EntityManager;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Queries over the audit trail. */
@Component
public class AuditHistory {
    private static final int FEW = 4;
    /** The longest that any key lives, and an hour for STS's clock. */
    private static final Duration LONGEST_KEY = Duration.ofHours(13);

    /** Someone who sees its own events, and those of objects on or above which it holds some privileges. */
    public record Viewer(UUID id, Securables.HeldBy manages) {}

    /** Where the last page ended. */
    public record Position(Instant time, long id) {}

    private final EntityManager entities;
    private final Past past;

    private final Principals principals;

    AuditHistory(EntityManager entities, Past past, Principals principals) {
        this.principals = principals;
        this.entities = entities;
        this.past = past;
    }

    /**
     * A name as a filter: all events of what has it now, and those of its earlier bearers while they had it.
     *
     * @param field {@code principal} or {@code securable}
     */
    private record Named(String field, String name, Set<UUID> now, Set<UUID> ever) {
        static Named of(String field, String name, Stream<UUID> now, Set<UUID> ever) {
            Set<UUID> current =
                    Stream.concat(now, Stream.of(AuditRow.idOfMissing(name))).collect(Collectors.toSet());
            return new Named(
                    field,
                    name,
                    current,
                    Stream.concat(current.stream(), ever.stream()).collect(Collectors.toSet()));
        }

        void addTo(Conditions where, Set<UUID> ids) {
            where.add(
                    "e.%1$sId in :%1$sIds and (e.%1$sId in :%1$sNow or lower(e.%1$s) = lower(:%1$s))".formatted(field),
                    Map.of(field + "Ids", ids, field + "Now", now, field, name));
        }
    }

    /** Newest first. */
    public List<AuditEntry> find(AuditFilter filter, @Nullable Viewer viewer, @Nullable Position before, int limit) {
        List<Named> names = names(filter);
        // An index is in the order of time only within one id, so each of a few ids gets a query of its own.
        Named lead = filter.accessKeyId() != null
                ? null
                : names.stream()
                        .filter(named -> named.ever().size() <= FEW)
                        .findFirst()
                        .orElse(null);
        List<Optional<UUID>> runs = lead == null
                ? List.of(Optional.empty())
                : lead.ever().stream().map(Optional::of).toList();
        return runs.stream()
                .flatMap(id -> {
                    Conditions where = conditions(filter, viewer, before);
                    names.forEach(
                            named -> named.addTo(where, named.equals(lead) ? Set.of(id.orElseThrow()) : named.ever()));
                    // H2 follows an index's order only if the query names all of its columns.
                    String first = lead != null
                            ? "e." + lead.field() + "Id desc, "
                            : filter.accessKeyId() != null ? "e.accessKeyId desc, " : "";
                    return where
                            .query(
                                    entities,
                                    AuditRow.class,
                                    "from AuditRow e",
                                    first + "e.occurredAt desc, e.id desc",
                                    limit)
                            .stream();
                })
                .sorted(Comparator.<AuditRow, Instant>comparing(row -> row.occurredAt)
                        .thenComparing(row -> row.id)
                        .reversed())
                .limit(limit)
                .map(row -> row.value(viewer == null || !row.concealed || !row.principalId.equals(viewer.id())))
                .toList();
    }

    /** Only the spans of this many seconds, counted from 1970, that had an event. */
    public List<Activity> activity(AuditFilter filter, @Nullable Viewer viewer, long seconds) {
        Conditions where = conditions(filter, viewer, null);
        names(filter).forEach(named -> named.addTo(where, named.ever()));
        String span = "floor(extract(epoch from e.occurredAt) / " + seconds + ")";
        return where
                .grouped(entities, "select " + span + ", e.outcome, count(*) from AuditRow e", span + ", e.outcome")
                .stream()
                .map(row -> new Activity(
                        Instant.ofEpochSecond(((Number) row[0]).longValue() * seconds),
                        AuditEvent.Outcome.ALLOWED.name().equals(row[1]),
                        (Long) row[2]))
                .toList();
    }

    private List<Named> names(AuditFilter filter) {
        List<Named> names = new ArrayList<>();
        Optional.ofNullable(filter.securable())
                .ifPresent(parts -> names.add(Named.of(
                        "securable",
                        parts.stream().map(Name::toString).collect(joining(".")),
                        past.called(parts).stream(),
                        past.everCalled(parts))));
        Optional.ofNullable(filter.principal())
                .ifPresent(name -> names.add(Named.of(
                        "principal",
                        name.toString(),
                        principals.byName(name).map(Principal::id).stream(),
                        principals.everCalled(name))));
        return names;
    }

    private static Conditions conditions(AuditFilter filter, @Nullable Viewer viewer, @Nullable Position before) {
        Conditions where = new Conditions();
        Optional.ofNullable(filter.accessKeyId())
                .ifPresent(key -> where.add("e.accessKeyId = :key", Map.of("key", key)));
        Optional.ofNullable(filter.action())
                .ifPresent(action -> where.add("e.action = :action", Map.of("action", action)));
        Optional.ofNullable(filter.allowed())
                .map(allowed -> allowed ? AuditEvent.Outcome.ALLOWED : AuditEvent.Outcome.DENIED)
                .ifPresent(outcome -> where.add("e.outcome = :outcome", Map.of("outcome", outcome.name())));
        Optional.ofNullable(filter.probe()).ifPresent(probe -> where.add("e.probe = :probe", Map.of("probe", probe)));
        Optional.ofNullable(filter.from()).ifPresent(from -> where.add("e.occurredAt >= :from", Map.of("from", from)));
        Optional.ofNullable(filter.to()).ifPresent(to -> where.add("e.occurredAt < :to", Map.of("to", to)));
        if (before != null) {
            where.add(
                    "e.occurredAt <= :time and (e.occurredAt < :time or e.id < :id)",
                    Map.of("time", before.time(), "id", before.id()));
        }
        if (viewer != null) {
            visibleTo(where, viewer, filter.securable() != null);
        }
        return where;
    }

    private static void visibleTo(Conditions where, Viewer viewer, boolean byObject) {
        String managed =
                "exists (select 1 from SecurableRow s left join SecurableRow p on p.id = s.parentId where s.id = e.securableId and "
                        + viewer.manages().on(where, "s.id", "s.parentId", "p.parentId") + ")";
        where.add("(e.principalId = :me or " + managed + ")", Map.of("me", viewer.id()));
        if (byObject) {
            where.add("not (e.concealed = true and e.principalId = :me)", Map.of());
        }
    }

    /** Whether anyone's key for an object still works. */
    public boolean anyKeyIsOut(UUID securableId) {
        Instant now = Instant.now();
        return !entities.createQuery(
                        "select e.id from AuditRow e where e.securableId = :id and e.occurredAt > :since and e.keyExpiresAt > :now",
                        Long.class)
                .setParameter("id", securableId)
                .setParameter("since", now.minus(LONGEST_KEY))
                .setParameter("now", now)
                .setMaxResults(1)
                .getResultList()
                .isEmpty();
    }

    /**
     * For each holder, when the last of its keys expires, if any still works.
     *
     * @param only null for every holder
     * @param container the keys are for what the object holds
     */
    public Map<UUID, Instant> keysValidUntil(
            @Nullable UUID only, UUID securableId, boolean container, List<String> actions) {
        Instant now = Instant.now();
        Conditions where = new Conditions();
        where.add(
                container
                        ? "exists (select 1 from SecurableRow s join SecurableRow p on p.id = s.parentId where s.id = e.securableId and (p.id = :id or p.parentId = :id))"
                        : "e.securableId = :id",
                Map.of("id", securableId));
        where.add(
                "e.occurredAt > :since and e.action in :actions and e.keyExpiresAt > :now",
                Map.of("since", now.minus(LONGEST_KEY), "actions", actions, "now", now));
        if (only != null) {
            where.add("e.principalId = :principal", Map.of("principal", only));
        }
        return where
                .grouped(entities, "select e.principalId, max(e.keyExpiresAt) from AuditRow e", "e.principalId")
                .stream()
                .collect(Collectors.toMap(row -> (UUID) row[0], row -> (Instant) row[1]));
    }
}
