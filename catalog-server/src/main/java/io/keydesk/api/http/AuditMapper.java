package io.keydesk.api.http;

import io.keydesk.audit.AuditEntry;
import io.keydesk.audit.AuditFilter;
import io.keydesk.authz.GrantPath;
import io.keydesk.authz.Restriction;
import io.keydesk.change.AuditEvent;
import io.keydesk.core.Address;
import io.keydesk.core.Name;
import io.keydesk.core.Privilege;
import io.keydesk.core.Stamp;
import io.keydesk.core.TextFormats;
import io.keydesk.report.AccessReport;
import io.keydesk.report.AuditReport;
import io.keydesk.report.GrantEntry;
import io.keydesk.report.GrantFilter;
import io.keydesk.spec.governance.AccessVia;
import io.keydesk.spec.governance.AuditRecord;
import io.keydesk.spec.governance.GrantRecord;
import io.keydesk.spec.governance.PrincipalAccess;
import io.keydesk.spec.governance.RestrictingPolicy;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** Converts the filters and rows of the reports and the audit trail, which the API and the console spell alike. */
public final class AuditMapper {
    private static final TypeReference<Map<String, Object>> DETAILS = new TypeReference<>() {};

    private enum Outcome {
        ALLOWED,
        DENIED
    }

    private AuditMapper() {}

    public static GrantFilter grantFilter(
            @Nullable String principal,
            @Nullable String securable,
            @Nullable String within,
            @Nullable String privilege,
            @Nullable Instant asOf,
            boolean includeEnded) {
        return new GrantFilter(
                Parameters.read(principal, Name::ofPrincipal),
                Parameters.read(securable, Address::split),
                Parameters.read(within, Address::split),
                Parameters.read(privilege, text -> TextFormats.parse(Privilege.class, "privilege", text)),
                asOf,
                includeEnded);
    }

    public static AuditFilter eventFilter(
            @Nullable String principal,
            @Nullable String securable,
            @Nullable String within,
            @Nullable String action,
            @Nullable String outcome,
            @Nullable String accessKeyId,
            @Nullable Boolean probe,
            @Nullable Instant from,
            @Nullable Instant to) {
        return new AuditFilter(
                Parameters.read(principal, Name::ofPrincipal),
                Parameters.read(securable, Address::split),
                Parameters.read(within, Address::split),
                Parameters.read(action, AuditReport::action),
                Parameters.read(outcome, AuditMapper::isAllowed),
                Parameters.read(accessKeyId, String::strip),
                probe,
                from,
                to);
    }

    /** Parses the filter on an event's outcome. */
    public static boolean isAllowed(String outcome) {
        return TextFormats.parse(Outcome.class, "outcome", outcome) == Outcome.ALLOWED;
    }

    public static GrantRecord grant(GrantEntry grant) {
        Stamp revoked = grant.revoked();
        return new GrantRecord(
                grant.principal(),
                grant.securableType(),
                grant.securable(),
                grant.privilege(),
                grant.granted().by(),
                TextFormats.format(grant.granted().at()),
                grant.reason(),
                CommonResponses.timeOrNull(grant.expiresAt()),
                revoked == null ? null : revoked.by(),
                revoked == null ? null : TextFormats.format(revoked.at()),
                grant.revokeReason());
    }

    public static AuditRecord event(AuditEntry event) {
        Map<String, Object> details = JsonMapper.shared().readValue(event.detailsJson(), DETAILS);
        return new AuditRecord(
                TextFormats.format(event.stamp().at()),
                event.stamp().by(),
                event.action(),
                event.securableType(),
                event.securable(),
                event.outcome(),
                event.requestId(),
                event.accessKeyId(),
                event.probe(),
                details,
                details.get(AuditEvent.ACTOR) instanceof String actor ? actor : null,
                String.valueOf(event.id()),
                event.client().address(),
                event.client().userAgent());
    }

    public static PrincipalAccess holder(AccessReport.Holder holder) {
        return new PrincipalAccess(
                holder.principal().name().toString(),
                holder.principal().type().noun(),
                via(holder.via()),
                restrictedBy(holder.restrictedBy()));
    }

    public static List<RestrictingPolicy> restrictedBy(List<Restriction.Named> policies) {
        return policies.stream()
                .map(policy -> new RestrictingPolicy(
                        policy.name().toString(),
                        policy.on().kind().toString(),
                        policy.on().toString()))
                .toList();
    }

    public static List<AccessVia> via(List<GrantPath> all) {
        return all.stream()
                .map(path -> new AccessVia(
                        path.privilege().toString(),
                        path.on().kind().toString(),
                        path.on().toString(),
                        path.holder().toString(),
                        path.groups().stream().map(Name::toString).toList(),
                        path.lastSeen(),
                        CommonResponses.timeOrNull(path.expiresAt())))
                .toList();
    }
}
