package io.keydesk.audit;

import static java.util.stream.Collectors.joining;

import io.keydesk.domain.AuditEntry;
import io.keydesk.domain.AuditFilter;
import io.keydesk.domain.Name;
import io.keydesk.store.Conditions;
import io.keydesk.store.Past;
import io.keydesk.store.Securables;
import jakarta.persistence.EntityManager;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Repository;

/** Queries over the audit trail. */
@Repository
public class AuditHistory {
    /** The longest that any key lives, and an hour for STS's clock. */
    private static final Duration LONGEST_KEY = Duration.ofHours(13);

    /**
     * Someone who sees its own events, and those of objects on or above which it holds some privileges.
     *
     * @param since when it got its name, which may have been another's before
     */
    public record Viewer(Name name, Instant since, Securables.HeldBy manages) {}

    /** Where the last page ended. */
    public record Position(Instant time, long id) {}

    private final EntityManager entities;
    private final Past past;

    AuditHistory(EntityManager entities, Past past) {
        this.entities = entities;
        this.past = past;
    }

    /** Newest first. */
    public List<AuditEntry> find(AuditFilter filter, @Nullable Viewer viewer, @Nullable Position before, int limit) {
        Conditions where = new Conditions();
        // H2 follows an index's order only if the query names all of its columns.
        String leading = "";
        if (filter.principal() != null) {
            where.add(
                    "e.foldedPrincipal = :principal",
                    Map.of("principal", filter.principal().key()));
            leading = "e.foldedPrincipal desc, ";
        }
        if (filter.securable() != null) {
            about(where, filter.securable());
        }
        if (filter.accessKeyId() != null) {
            where.add("e.accessKeyId = :key", Map.of("key", filter.accessKeyId()));
            leading = "e.accessKeyId desc, ";
        }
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
        return where
                .query(entities, AuditRow.class, "from AuditRow e", leading + "e.occurredAt desc, e.id desc", limit)
                .stream()
                .map(row -> row.value(viewer == null
                        || !row.concealed
                        || !Arrays.equals(row.foldedPrincipal, viewer.name().key())))
                .toList();
    }

    private void about(Conditions where, List<Name> parts) {
        String name = parts.stream().map(Name::toString).collect(joining("."));
        Set<UUID> now = new HashSet<>(past.called(parts));
        now.add(AuditRow.idOfMissing(name));
        Set<UUID> ever = new HashSet<>(past.everCalled(parts));
        ever.addAll(now);
        where.add(
                "e.securableId in :ever and (e.securableId in :called or lower(e.securable) = lower(:name))",
                Map.of("ever", ever, "called", now, "name", name));
    }

    private static void visibleTo(Conditions where, Viewer viewer, boolean byObject) {
        String managed =
                "exists (select 1 from SecurableRow s left join SecurableRow p on p.id = s.parentId where s.id = e.securableId and "
                        + viewer.manages().on(where, "s.id", "s.parentId", "p.parentId") + ")";
        where.add(
                "((e.foldedPrincipal = :me and e.occurredAt >= :since) or " + managed + ")",
                Map.of("me", viewer.name().key(), "since", viewer.since()));
        if (byObject) {
            where.add("not (e.concealed = true and e.foldedPrincipal = :me)", Map.of());
        }
    }

    /**
     * When the last of a principal's keys for an object expires, if any still works.
     *
     * @param names all that the principal has had
     */
    public Optional<Instant> keysValidUntil(Collection<Name> names, UUID securableId, List<String> actions) {
        Instant now = Instant.now();
        return Optional.ofNullable(entities.createQuery(
                        "select max(e.keyExpiresAt) from AuditRow e where e.securableId = :id and e.occurredAt > :since and e.foldedPrincipal in :names and e.action in :actions and e.keyExpiresAt > :now",
                        Instant.class)
                .setParameter("id", securableId)
                .setParameter("since", now.minus(LONGEST_KEY))
                .setParameter("names", names.stream().map(Name::key).toList())
                .setParameter("actions", actions)
                .setParameter("now", now)
                .getSingleResultOrNull());
    }
}
