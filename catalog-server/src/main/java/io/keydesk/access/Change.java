package io.keydesk.access;

import io.keydesk.audit.AuditEvent;
import io.keydesk.audit.AuditTrail;
import io.keydesk.domain.Stamp;
import java.time.Instant;
import java.util.Map;

/** One governance change while its transaction is open. */
public final class Change {
    private final Authorized authorized;
    private final Instant now;
    private final AuditTrail audit;
    private boolean recorded;

    Change(Authorized authorized, Instant now, AuditTrail audit) {
        this.authorized = authorized;
        this.now = now;
        this.audit = audit;
    }

    /** The gate's answer under the clock's lock. */
    public Authorized authorized() {
        return authorized;
    }

    public Stamp stamp() {
        return new Stamp(authorized.caller().name().toString(), now);
    }

    /** Writes an audit row about the authorized target. */
    public void record(Map<String, ?> details) {
        record(authorized.subject(), details);
    }

    public void record(AuditEvent.Subject subject, Map<String, ?> details) {
        record(authorized
                .caller()
                .event(now, authorized.operation(), subject, AuditEvent.Outcome.ALLOWED, null, details));
    }

    public void record(AuditEvent event) {
        audit.addToTransaction(event);
        recorded = true;
    }

    boolean isRecorded() {
        return recorded;
    }
}
