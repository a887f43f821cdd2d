package io.keydesk.access;

import io.keydesk.audit.AuditEvent;
import io.keydesk.domain.Name;
import io.keydesk.domain.Stamp;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A signed-in, active principal, for the length of one request. */
public record Caller(UUID id, Name name, String requestId) {
    /** The audit row for something that this caller asked for. */
    public AuditEvent event(
            Instant at,
            Operation operation,
            AuditEvent.@Nullable Subject subject,
            AuditEvent.Outcome outcome,
            @Nullable String accessKeyId,
            Map<String, ?> details) {
        return new AuditEvent(
                new Stamp(name.toString(), at), requestId, operation.name(), subject, outcome, accessKeyId, details);
    }
}
