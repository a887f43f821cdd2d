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
    String grantedOn;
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

    /** @param viewerId if the grant was this principal's and has ended, it does not learn what the object is called now */
    GrantEntry value(@Nullable UUID viewerId) {
        boolean ended = revokedAt != null || (expiresAt != null && expiresAt.isBefore(Instant.now()));
        Stamp revoked = revokedBy == null || revokedAt == null ? null : new Stamp(revokedBy, revokedAt);
        return new GrantEntry(
                id,
                principal,
                securableType,
                ended && principalId.equals(viewerId) ? grantedOn : securable,
                privilege,
                new Stamp(grantedBy, grantedAt),
                reason,
                expiresAt,
                revoked,
                revokeReason);
    }
}
