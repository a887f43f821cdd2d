package io.keydesk.grant;

import io.keydesk.domain.Failure;
import io.keydesk.domain.Name;
import io.keydesk.domain.Privilege;
import io.keydesk.domain.Text;
import java.time.Instant;
import java.util.Collections;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one request gives to, and takes from, one principal. */
public record GrantChange(
        Name principal,
        Set<Privilege> add,
        Set<Privilege> remove,
        @Nullable String reason,
        @Nullable Instant expiresAt) {
    public GrantChange {
        Text.checkLabel("reason", reason);
        if (!Collections.disjoint(add, remove)) {
            throw Failure.invalid("A change for " + principal + " both adds and removes the same privilege.");
        }
        if (expiresAt != null && !expiresAt.isAfter(Instant.now())) {
            throw Failure.invalid("expires_at must be in the future.");
        }
    }

    /** As in Databricks, revoking ALL PRIVILEGES also revokes each privilege that it stands for. */
    boolean removes(Privilege held) {
        return remove.contains(held)
                || (remove.contains(Privilege.ALL_PRIVILEGES) && held != Privilege.MANAGE && !add.contains(held));
    }
}
