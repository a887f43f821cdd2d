package io.keydesk.access;

import io.keydesk.audit.AuditEvent;
import io.keydesk.domain.Name;
import io.keydesk.domain.Stamp;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A signed-in, active principal, for the length of one request.
 *
 * @param claimedGroupIds the registered groups that its token names
 */
public record Caller(UUID id, Name name, Set<UUID> claimedGroupIds, String requestId) {
    /** The audit row for something that this caller asked for. */
    public AuditEvent event(
            Instant at,
            Operation operation,
            AuditEvent.@Nullable Subject subject,
            AuditEvent.Outcome outcome,
            AuditEvent.@Nullable Key key,
            Map<String, ?> details) {
        return new AuditEvent(
                new Stamp(name.toString(), at), id, requestId, operation.name(), subject, outcome, key, details);
    }
}
