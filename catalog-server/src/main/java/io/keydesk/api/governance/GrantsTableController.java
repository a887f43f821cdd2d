package io.keydesk.api.governance;

import io.keydesk.access.Caller;
import io.keydesk.api.http.Answers;
import io.keydesk.domain.Address;
import io.keydesk.domain.GrantEntry;
import io.keydesk.domain.GrantFilter;
import io.keydesk.domain.Name;
import io.keydesk.domain.Page;
import io.keydesk.domain.PageRequest;
import io.keydesk.domain.Privilege;
import io.keydesk.domain.Spelling;
import io.keydesk.domain.Stamp;
import io.keydesk.grant.GrantReport;
import io.keydesk.spec.governance.GrantRecord;
import io.keydesk.spec.governance.ListGrantsResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@Tag(name = "Grants")
@RestController
@RequestMapping(path = "/api/keydesk/v1/grants", produces = MediaType.APPLICATION_JSON_VALUE)
class GrantsTableController {
    private final GrantReport report;

    GrantsTableController(GrantReport report) {
        this.report = report;
    }

    @GetMapping
    ListGrantsResponse listGrants(
            Caller caller,
            @RequestParam(required = false) @Nullable String principal,
            @RequestParam(required = false) @Nullable String securable,
            @RequestParam(required = false) @Nullable String privilege,
            @RequestParam(name = "as_of", required = false) @Nullable String asOf,
            @RequestParam(name = "include_ended", defaultValue = "false") boolean includeEnded,
            PageRequest request) {
        GrantFilter filter = new GrantFilter(
                given(principal).map(Name::ofPrincipal).orElse(null),
                given(securable).map(Address::split).orElse(null),
                given(privilege)
                        .map(text -> Spelling.parse(Privilege.class, "privilege", text))
                        .orElse(null),
                // An offset's plus sign arrives as a space unless it was encoded.
                given(asOf)
                        .map(text -> Spelling.time("as_of", text.replace(' ', '+')))
                        .orElse(null),
                includeEnded);
        Page<GrantRecord> page = report.list(caller, filter, request).map(GrantsTableController::row);
        return new ListGrantsResponse(page.items(), page.nextToken());
    }

    private static Optional<String> given(@Nullable String parameter) {
        return Optional.ofNullable(parameter).filter(text -> !text.isEmpty());
    }

    private static GrantRecord row(GrantEntry it) {
        Stamp revoked = it.revoked();
        return new GrantRecord(
                it.principal(),
                it.securableType(),
                it.securable(),
                it.privilege(),
                it.granted().by(),
                Answers.time(it.granted().at()),
                it.reason(),
                it.expiresAt() == null ? null : Answers.time(it.expiresAt()),
                revoked == null ? null : revoked.by(),
                revoked == null ? null : Answers.time(revoked.at()),
                it.revokeReason());
    }
}
