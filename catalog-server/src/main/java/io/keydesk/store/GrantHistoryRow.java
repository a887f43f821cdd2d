package io.keydesk.store;

import io.keydesk.domain.GrantEntry;
import io.keydesk.domain.Stamp;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.UUID;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

@Entity
@Immutable
@jakarta.persistence.Table(name = "grant_history")
class GrantHistoryRow {
    @Id
    long id;

    UUID principalId;
    UUID securableId;

    @Nullable
    UUID parentId;

    @Nullable
    UUID grandparentId;

    String principal;
    String securableType;
    String securable;
    String privilege;
    String grantedBy;
    Instant grantedAt;

    @Nullable
    String reason;

    @Nullable
    Instant expiresAt;

    @Nullable
    String revokedBy;

    @Nullable
    Instant revokedAt;

    @Nullable
    String revokeReason;

    GrantEntry value() {
        Stamp revoked = revokedBy == null || revokedAt == null ? null : new Stamp(revokedBy, revokedAt);
        return new GrantEntry(
                id,
                principal,
                securableType,
                securable,
                privilege,
                new Stamp(grantedBy, grantedAt),
                reason,
                expiresAt,
                revoked,
                revokeReason);
    }
}
