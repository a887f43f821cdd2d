package io.keydesk.acl;

import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

/** Ends the grants of a principal, and finds the owner of a dropped object. {@link GrantQueries} has the other reads. */
interface GrantRepository extends Repository<GrantRow, Long> {
    /** This tests revokedBy and not revokedAt, for the reason that {@link GrantQueries#ON_ANY} gives. */
    @Modifying(flushAutomatically = true)
    @Query("""
            update GrantRow g set g.revokedBy = :by, g.revokedAt = :now, g.revokeReason = :reason
            where g.revokedBy is null and (g.expiresAt is null or g.expiresAt > :now) and g.principalId = :principal""")
    int endAllOf(UUID principal, String by, Instant now, String reason);

    @Query("""
            select g.principalId from GrantRow g
            where g.securableId = :securable and g.privilege = 'OWNER' and g.revokedAt = :end""")
    Optional<UUID> ownerUntil(UUID securable, Instant end);
}
