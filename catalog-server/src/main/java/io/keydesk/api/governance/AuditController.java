package io.keydesk.api.governance;

import io.keydesk.access.Caller;
import io.keydesk.api.http.Answers;
import io.keydesk.api.http.Report;
import io.keydesk.domain.Address;
import io.keydesk.domain.AuditEntry;
import io.keydesk.domain.AuditFilter;
import io.keydesk.domain.GrantEntry;
import io.keydesk.domain.GrantFilter;
import io.keydesk.domain.Name;
import io.keydesk.domain.PageRequest;
import io.keydesk.domain.Privilege;
import io.keydesk.domain.Spelling;
import io.keydesk.domain.Stamp;
import io.keydesk.load.Budget;
import io.keydesk.report.AuditReport;
import io.keydesk.report.GrantReport;
import io.keydesk.spec.governance.AuditRecord;
import io.keydesk.spec.governance.GrantRecord;
import io.keydesk.spec.governance.ListAuditResponse;
import io.keydesk.spec.governance.ListGrantsResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

@Tag(name = "Audit")
@RestController
@RequestMapping(
        path = Parameters.BASE,
        produces = {MediaType.APPLICATION_JSON_VALUE, Report.CSV})
class AuditController {
    private static final TypeReference<Map<String, Object>> DETAILS = new TypeReference<>() {};

    private enum Outcome {
        ALLOWED,
        DENIED
    }

    private final GrantReport grants;
    private final AuditReport events;

    private final Budget budget;

    AuditController(GrantReport grants, AuditReport events, Budget budget) {
        this.budget = budget;
        this.grants = grants;
        this.events = events;
    }

    @GetMapping("/grants")
    @Nullable
    ListGrantsResponse listGrants(
            Caller caller,
            @RequestParam(required = false) @Nullable String principal,
            @RequestParam(required = false) @Nullable String securable,
            @RequestParam(required = false) @Nullable String within,
            @RequestParam(required = false) @Nullable String privilege,
            @RequestParam(name = "as_of", required = false) @Nullable String asOf,
            @RequestParam(name = "include_ended", defaultValue = "false") boolean includeEnded,
            PageRequest request,
            HttpServletRequest http,
            HttpServletResponse response)
            throws IOException {
        GrantFilter filter = new GrantFilter(
                Parameters.read(principal, Name::ofPrincipal),
                Parameters.read(securable, Address::split),
                Parameters.read(within, Address::split),
                Parameters.read(privilege, text -> Spelling.parse(Privilege.class, "privilege", text)),
                Parameters.time("as_of", asOf),
                includeEnded);
        return new Report(http, response, budget)
                .answer(
                        "grants",
                        GrantRecord.class,
                        request,
                        page -> grants.list(caller, filter, page).map(AuditController::grant),
                        ListGrantsResponse::new);
    }

    @GetMapping("/audit")
    @Nullable
    ListAuditResponse listAuditEvents(
            Caller caller,
            @RequestParam(required = false) @Nullable String principal,
            @RequestParam(required = false) @Nullable String securable,
            @RequestParam(required = false) @Nullable String action,
            @RequestParam(required = false) @Nullable String outcome,
            @RequestParam(name = "access_key_id", required = false) @Nullable String accessKeyId,
            @RequestParam(required = false) @Nullable Boolean probe,
            @RequestParam(required = false) @Nullable String from,
            @RequestParam(required = false) @Nullable String to,
            PageRequest request,
            HttpServletRequest http,
            HttpServletResponse response)
            throws IOException {
        AuditFilter filter = new AuditFilter(
                Parameters.read(principal, Name::ofPrincipal),
                Parameters.read(securable, Address::split),
                Parameters.read(action, AuditReport::action),
                Parameters.read(outcome, text -> Spelling.parse(Outcome.class, "outcome", text) == Outcome.ALLOWED),
                Parameters.read(accessKeyId, String::strip),
                probe,
                Parameters.time("from", from),
                Parameters.time("to", to));
        return new Report(http, response, budget)
                .answer(
                        "audit",
                        AuditRecord.class,
                        request,
                        page -> events.list(caller, filter, page).map(AuditController::event),
                        ListAuditResponse::new);
    }

    private static GrantRecord grant(GrantEntry it) {
        Stamp revoked = it.revoked();
        return new GrantRecord(
                it.principal(),
                it.securableType(),
                it.securable(),
                it.privilege(),
                it.granted().by(),
                Spelling.format(it.granted().at()),
                it.reason(),
                Answers.timeOrNull(it.expiresAt()),
                revoked == null ? null : revoked.by(),
                revoked == null ? null : Spelling.format(revoked.at()),
                it.revokeReason());
    }

    private static AuditRecord event(AuditEntry it) {
        return new AuditRecord(
                Spelling.format(it.stamp().at()),
                it.stamp().by(),
                it.action(),
                it.securableType(),
                it.securable(),
                it.outcome(),
                it.requestId(),
                it.accessKeyId(),
                it.probe(),
                JsonMapper.shared().readValue(it.detailsJson(), DETAILS));
    }
}
