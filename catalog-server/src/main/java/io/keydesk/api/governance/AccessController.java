package io.keydesk.api.governance;

import io.keydesk.api.http.AuditMapper;
import io.keydesk.api.http.CommonResponses;
import io.keydesk.api.http.KeydeskApi;
import io.keydesk.api.http.Parameters;
import io.keydesk.api.http.ReportWriter;
import io.keydesk.authz.AccessType;
import io.keydesk.authz.Caller;
import io.keydesk.core.Address;
import io.keydesk.core.Kind;
import io.keydesk.core.Name;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.core.TextFormats;
import io.keydesk.report.AccessReport;
import io.keydesk.report.ReachReport;
import io.keydesk.request.MemoryBudget;
import io.keydesk.spec.governance.ExplainResponse;
import io.keydesk.spec.governance.ExplainStep;
import io.keydesk.spec.governance.ListAccessResponse;
import io.keydesk.spec.governance.ListReachResponse;
import io.keydesk.spec.governance.PrincipalAccess;
import io.keydesk.spec.governance.SecurableAccess;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Reports who can reach an object and why, and what a principal can reach. */
@Tag(name = "Audit")
@RestController
@RequestMapping(
        path = KeydeskApi.BASE,
        produces = {MediaType.APPLICATION_JSON_VALUE, ReportWriter.CSV})
class AccessController {
    private static final String OBJECT = "/access/{securable_type}/{full_name}";

    private final AccessReport access;
    private final ReachReport reach;

    private final MemoryBudget budget;

    AccessController(AccessReport access, ReachReport reach, MemoryBudget budget) {
        this.access = access;
        this.reach = reach;
        this.budget = budget;
    }

    @GetMapping(OBJECT)
    @Nullable
    ListAccessResponse listAccess(
            Caller caller,
            @PathVariable("securable_type") String type,
            @PathVariable("full_name") String fullName,
            @RequestParam(defaultValue = "READ") String action,
            @RequestParam(name = "as_of", required = false) @Nullable String asOf,
            PageRequest request,
            HttpServletRequest http,
            HttpServletResponse response)
            throws IOException {
        Address address = Address.parse(Kind.parse(type), fullName);
        return new ReportWriter(http, response, budget)
                .answer(
                        "access",
                        PrincipalAccess.class,
                        request,
                        page -> access.whoCan(caller, address, action(action), Parameters.time("as_of", asOf), page)
                                .map(AuditMapper::holder),
                        ListAccessResponse::new);
    }

    /** Explains the access of the given principal, or of the caller if the request names none. */
    @GetMapping(OBJECT + "/explain")
    @Nullable
    ExplainResponse explainAccess(
            Caller caller,
            @PathVariable("securable_type") String type,
            @PathVariable("full_name") String fullName,
            @RequestParam(defaultValue = "") String principal,
            @RequestParam(defaultValue = "READ") String action,
            @RequestParam(name = "as_of", required = false) @Nullable String asOf,
            HttpServletRequest http,
            HttpServletResponse response)
            throws IOException {
        AccessReport.Explanation why = access.explain(
                caller,
                Address.parse(Kind.parse(type), fullName),
                principal.isEmpty() ? caller.name() : Name.ofPrincipal(principal),
                action(action),
                Parameters.time("as_of", asOf));
        List<ExplainStep> steps = why.steps().stream()
                .map(step -> new ExplainStep(
                        step.needs().toString(),
                        step.on().toString(),
                        !step.via().isEmpty(),
                        AuditMapper.via(step.via())))
                .toList();
        ExplainResponse answer = new ExplainResponse(
                why.allowed(),
                why.active(),
                steps,
                CommonResponses.timeOrNull(why.keysValidUntil()),
                AuditMapper.restrictedBy(why.restrictedBy()));
        return new ReportWriter(http, response, budget)
                .answer(
                        "explain",
                        ExplainResponse.class,
                        PageRequest.of(1, null),
                        page -> new Page<>(List.of(answer), null),
                        (one, token) -> answer);
    }

    @GetMapping("/principals/{name}/access")
    @Nullable
    ListReachResponse listReach(
            Caller caller,
            @PathVariable String name,
            @RequestParam(defaultValue = "READ") String action,
            PageRequest request,
            HttpServletRequest http,
            HttpServletResponse response)
            throws IOException {
        return new ReportWriter(http, response, budget)
                .answer(
                        "reach",
                        SecurableAccess.class,
                        request,
                        page -> reach.list(caller, Name.ofPrincipal(name), action(action), page)
                                .map(reached -> new SecurableAccess(
                                        reached.address().kind().toString(),
                                        reached.address().toString(),
                                        AuditMapper.via(reached.via()),
                                        AuditMapper.restrictedBy(reached.restrictedBy()))),
                        ListReachResponse::new);
    }

    private static AccessType action(String text) {
        return TextFormats.parse(AccessType.class, "action", text);
    }
}
