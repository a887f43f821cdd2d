package io.keydesk.domain;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which events are wanted. Null leaves a field open.
 *
 * @param securable the parts of a full name: what is called so now, and what was when the event happened
 * @param to exclusive
 */
public record AuditFilter(
        @Nullable Name principal,
        @Nullable List<Name> securable,
        @Nullable String action,
        @Nullable Boolean allowed,
        @Nullable String accessKeyId,
        @Nullable Boolean probe,
        @Nullable Instant from,
        @Nullable Instant to) {
    public AuditFilter {

        Text.checkLabel("access_key_id", accessKeyId);
    }

    public AuditFilter between(Instant start, Instant end) {
        return new AuditFilter(principal, securable, action, allowed, accessKeyId, probe, start, end);
    }
}
