package io.keydesk.report;

import io.keydesk.access.Caller;
import io.keydesk.access.Gate;
import io.keydesk.access.Operation;
import io.keydesk.domain.Address;
import io.keydesk.domain.GrantEntry;
import io.keydesk.domain.GrantFilter;
import io.keydesk.domain.Kind;
import io.keydesk.domain.Page;
import io.keydesk.domain.PageRequest;
import io.keydesk.store.GrantHistory;
import io.keydesk.store.PageTokens;
import io.keydesk.store.Securables;
import java.util.List;
import org.springframework.stereotype.Service;

/** The grants table. Admins and auditors see every row; others see their own, and those of what they manage. */
@Service
public class GrantReport {
    private static final String LIST = "grants";

    private final Gate gate;
    private final GrantHistory history;
    private final PageTokens tokens;

    GrantReport(Gate gate, GrantHistory history, PageTokens tokens) {
        this.gate = gate;
        this.history = history;
        this.tokens = tokens;
    }

    /** In the order in which they were granted. */
    public Page<GrantEntry> list(Caller caller, GrantFilter filter, PageRequest request) {
        long after = tokens.number(request, LIST);
        Securables.HeldBy viewer = gate.require(caller, Operation.LOOK_UP, Address.METASTORE)
                .filterFor(Operation.READ_GRANTS, Kind.CATALOG)
                .orElse(null);
        List<GrantEntry> rows = history.find(filter, caller.id(), viewer, after, request.size() + 1);
        return tokens.pageByNumber(rows, request, LIST, GrantEntry::id);
    }
}
