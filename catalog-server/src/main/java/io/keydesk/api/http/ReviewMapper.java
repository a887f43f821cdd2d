package io.keydesk.api.http;

import io.keydesk.authz.AccessType;
import io.keydesk.authz.Restriction;
import io.keydesk.core.Address;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.Name;
import io.keydesk.review.AccessReview;
import io.keydesk.spec.governance.ReviewRow;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.springframework.boot.convert.DurationStyle;

/** Converts the filters and rows of the access review, which the API and the console spell alike. */
public final class ReviewMapper {
    private static final Duration MAX_SPAN = Duration.ofDays(36_500);

    private ReviewMapper() {}

    /** Reads the name of a catalog, a schema or a table. */
    public static Address scope(String fullName) {
        List<Name> parts = Address.split(fullName);
        return new Address(Kind.TABLE, parts).upTo(parts.size());
    }

    /** Reads a length of time such as 90d or P90D. A bare number is seconds. */
    public static Duration span(String field, String text) {
        Failure refusal =
                Failure.invalid(field + " must be a length of time such as 90d, 12h or 30m, and at most 36500d.");
        try {
            return Optional.of(DurationStyle.detectAndParse(text.strip(), ChronoUnit.SECONDS))
                    .filter(span -> !span.isNegative() && span.compareTo(MAX_SPAN) <= 0)
                    .orElseThrow(() -> refusal);
        } catch (IllegalArgumentException e) {
            throw refusal;
        }
    }

    public static ReviewRow row(AccessReview.Row row) {
        return new ReviewRow(
                row.principal().name().toString(),
                row.principal().type().noun(),
                row.object().kind().toString(),
                row.object().toString(),
                row.actions().stream().map(AccessType::name).toList(),
                AuditMapper.via(row.via()),
                CommonResponses.timeOrNull(row.lastUsed()),
                AuditMapper.restrictedBy(Restriction.Named.all(row.restrictedBy(), row.object())));
    }
}
