package io.keydesk.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.keydesk.domain.AuditEntry;
import io.keydesk.domain.Name;
import io.keydesk.domain.Stamp;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

@Entity
@jakarta.persistence.Table(name = "audit_event")
class AuditRow {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    Long id;

    Instant occurredAt;
    String principal;
    UUID principalId;
    String action;

    @Nullable
    UUID securableId;

    @Nullable
    String securableType;

    @Nullable
    String securable;

    boolean concealed;
    String outcome;
    boolean probe;

    @Nullable
    String requestId;

    @Nullable
    String accessKeyId;

    @Nullable
    Instant keyExpiresAt;

    String details;

    static AuditRow of(AuditEvent event) {
        AuditRow row = new AuditRow();
        row.occurredAt = event.stamp().at().truncatedTo(ChronoUnit.MICROS);
        row.principal = event.stamp().by();
        row.principalId = event.principalId() != null ? event.principalId() : idOfMissing(row.principal);
        row.action = event.action();
        AuditEvent.Subject subject = event.subject();
        if (subject != null) {
            row.securableType = subject.address().kind().toString();
            row.securable = subject.address().toString();
            row.securableId = subject.id() != null ? subject.id() : idOfMissing(row.securable);
            row.concealed = subject.concealed();
        }
        row.outcome = event.outcome().name();
        row.probe = event.details().containsKey(AuditEvent.PROBE);
        row.requestId = event.requestId();
        AuditEvent.Key key = event.key();
        if (key != null) {
            row.accessKeyId = key.accessKeyId();
            row.keyExpiresAt = key.expiresAt();
        }
        row.details = JsonMapper.shared().writeValueAsString(new TreeMap<>(event.details()));
        return row;
    }

    static UUID idOfMissing(String fullName) {
        return UUID.nameUUIDFromBytes(Name.fold(fullName).getBytes(UTF_8));
    }

    AuditEntry value(boolean withObject) {
        return new AuditEntry(
                id,
                new Stamp(principal, occurredAt),
                action,
                withObject ? securableType : null,
                withObject ? securable : null,
                outcome,
                requestId,
                accessKeyId,
                probe,
                details);
    }
}
