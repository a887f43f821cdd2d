package io.keydesk.report;

import io.keydesk.access.Caller;
import io.keydesk.access.Gate;
import io.keydesk.access.Operation;
import io.keydesk.audit.AuditHistory;
import io.keydesk.domain.Activity;
import io.keydesk.domain.Address;
import io.keydesk.domain.AuditEntry;
import io.keydesk.domain.AuditFilter;
import io.keydesk.domain.Kind;
import io.keydesk.domain.Page;
import io.keydesk.domain.PageRequest;
import io.keydesk.domain.Spelling;
import io.keydesk.store.PageTokens;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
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

        return tokens.page(
                history.find(filter, viewer(caller), before, request.size() + 1),
                request,
                LIST,
                last -> ByteBuffer.allocate(2 * Long.BYTES)
                        .putLong(ChronoUnit.MICROS.between(
                                Instant.EPOCH, last.stamp().at()))
                        .putLong(last.id())
                        .array());
    }

    /** How many of the events that {@link #list} gives fell in each span of this length. */
    public List<Activity> activity(Caller caller, AuditFilter filter, Duration span) {
        return history.activity(filter, viewer(caller), span.toSeconds());
    }

    private AuditHistory.@Nullable Viewer viewer(Caller caller) {
        return gate.require(caller, Operation.LOOK_UP, Address.METASTORE)
                .filterFor(Operation.READ_GRANTS, Kind.CATALOG)
                .map(manages -> new AuditHistory.Viewer(caller.id(), manages))
                .orElse(null);
    }
}
