package io.keydesk.domain;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * When a question about access is asked for.
 *
 * @param recorded changes up to this time count. For the present that is all of them, whatever a replica's clock says
 * @param clock what expiries are compared with
 */
public record Moment(Instant recorded, Instant clock) {
    private static final Instant LAST = Instant.parse("9999-12-31T00:00:00Z");

    /** @param asOf null for now */
    public static Moment of(@Nullable Instant asOf) {
        return asOf == null ? new Moment(LAST, Instant.now()) : new Moment(asOf, asOf);
    }
}
