package io.keydesk.audit;

import io.keydesk.domain.Address;
import io.keydesk.domain.Stamp;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** @param subject null when the event is about no object, as with a user */
public record AuditEvent(
        Stamp stamp,
        @Nullable String requestId,
        String action,
        @Nullable Subject subject,
        Outcome outcome,
        @Nullable String accessKeyId,
        Map<String, ?> details) {
    public enum Outcome {
        ALLOWED,
        DENIED
    }

    /** @param id null when the caller named an object that does not exist */
    public record Subject(@Nullable UUID id, Address address) {}
}
