package io.keydesk.authz;

import java.time.Instant;

/** A decision is the policy's answer for one caller, one operation and one object. */
sealed interface Decision {
    /** The operation is allowed until the grants behind it expire. That time is {@link Instant#MAX} if they never do. */
    record Allowed(Instant until) implements Decision {}

    /** The operation is denied, and the refusal names this missing privilege. */
    record Denied(Requirement.Holds missing) implements Decision {}

    /** The operation is denied to a token of the caller's kind, whatever the caller holds. */
    record BeyondToken() implements Decision {}

    /** The grants allow the operation, and a row filter or a column mask closes it. */
    record Restricted(Restriction restriction) implements Decision {}
}
