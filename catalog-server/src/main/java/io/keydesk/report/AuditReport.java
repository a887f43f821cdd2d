package io.keydesk.report;

import io.keydesk.access.Caller;
import io.keydesk.access.Gate;
import io.keydesk.access.Operation;
import io.keydesk.audit.AuditHistory;
import io.keydesk.domain.Address;
import io.keydesk.domain.AuditEntry;
import io.keydesk.domain.AuditFilter;
import io.keydesk.domain.Kind;
import io.keydesk.domain.Page;
import io.keydesk.domain.PageRequest;
import io.keydesk.domain.Spelling;
import io.keydesk.store.PageTokens;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.springframework.stereotype.Service;

/** The audit trail. Admins and auditors see every event; others see their own, and those of what they manage. */
@Service
public class AuditReport {
    private static final String LIST = "events";

    private final Gate gate;

    private final AuditHistory history;
    private final PageTokens tokens;

    AuditReport(Gate gate, AuditHistory history, PageTokens tokens) {
        this.gate = gate;

        this.history = history;
        this.tokens = tokens;
    }

    /** A misspelled action is refused, because an empty answer would look like good news. */
    public static String action(String text) {
        return Spelling.parse(Operation.class, "action", text).name();
    }

    /** Newest first. */
    public Page<AuditEntry> list(Caller caller, AuditFilter filter, PageRequest request) {
        ByteBuffer sealed = ByteBuffer.wrap(tokens.position(request, LIST));
        AuditHistory.Position before = sealed.hasRemaining()
                ? new AuditHistory.Position(Instant.EPOCH.plus(sealed.getLong(), ChronoUnit.MICROS), sealed.getLong())
                : null;
        AuditHistory.Viewer viewer = gate.require(caller, Operation.LOOK_UP, Address.METASTORE)
                .filterFor(Operation.READ_GRANTS, Kind.CATALOG)
                .map(manages -> new AuditHistory.Viewer(caller.id(), manages))
                .orElse(null);
        return tokens.page(
                history.find(filter, viewer, before, request.size() + 1),
                request,
                LIST,
                last -> ByteBuffer.allocate(2 * Long.BYTES)
                        .putLong(ChronoUnit.MICROS.between(
                                Instant.EPOCH, last.stamp().at()))
                        .putLong(last.id())
                        .array());
    }
}
