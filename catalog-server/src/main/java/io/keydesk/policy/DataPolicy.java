package io.keydesk.policy;

import io.keydesk.core.Name;
import io.keydesk.core.Stamp;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One version of a policy.
 *
 * @param hashKey null once this version has ended
 * @param ended null while it is in force
 */
record DataPolicy(
        long id,
        UUID securableId,
        Name name,
        PolicyRule rule,
        @Nullable String hashKey,
        Stamp set,
        @Nullable Stamp ended) {
    /** Leaves out the key, so that it cannot reach a log. */
    @Override
    public String toString() {
        return name.toString();
    }
}
