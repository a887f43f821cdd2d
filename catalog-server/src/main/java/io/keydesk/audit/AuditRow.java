package io.keydesk.audit;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.Instant;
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
    String action;

    @Nullable
    UUID securableId;

    @Nullable
    String securableType;

    @Nullable
    String securable;

    String outcome;

    @Nullable
    String requestId;

    @Nullable
    String accessKeyId;

    String details;

    static AuditRow of(AuditEvent event) {
        AuditRow row = new AuditRow();
        row.occurredAt = event.stamp().at();
        row.principal = event.stamp().by();
        row.action = event.action();
        AuditEvent.Subject subject = event.subject();
        if (subject != null) {
            row.securableId = subject.id();
            row.securableType = subject.address().kind().toString();
            row.securable = subject.address().toString();
        }
        row.outcome = event.outcome().name();
        row.requestId = event.requestId();
        row.accessKeyId = event.accessKeyId();
        row.details = JsonMapper.shared().writeValueAsString(new TreeMap<>(event.details()));
        return row;
    }
}
