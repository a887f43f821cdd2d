package io.keydesk.store;

import io.keydesk.domain.Grant;
import io.keydesk.domain.Privilege;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface GrantRows extends Repository<GrantRow, Long> {
    String IN_FORCE = "g.revokedAt is null and (g.expiresAt is null or g.expiresAt > :now)";
    String COLUMNS =
            "select g.id, g.securableId, g.principalId, (select p.name from PrincipalRow p where p.id = g.principalId), g.privilege, g.expiresAt from GrantRow g where ";
    String SELECT = COLUMNS + IN_FORCE + " and ";
    String END = "update GrantRow g set g.revokedBy = :by, g.revokedAt = :now, g.revokeReason = :reason where "
            + IN_FORCE + " and ";

    record Held(
            Long id,
            UUID securableId,
            UUID principalId,
            String principal,
            String privilege,
            @Nullable Instant expiresAt) {
        Grant value() {
            return new Grant(id, securableId, principalId, principal, Privilege.valueOf(privilege), expiresAt);
        }
    }

    @Query(SELECT + "g.securableId = :securable and g.principalId in :principals order by g.id")
    List<Held> heldBy(Collection<UUID> principals, UUID securable, Instant now);

    @Query(SELECT + "g.securableId in :securables and g.principalId in :principals order by g.id")
    List<Held> heldOnAny(Collection<UUID> principals, Collection<UUID> securables, Instant now);

    @Query(
            COLUMNS
                    + "g.securableId in :securables and g.grantedAt <= :recorded and (g.revokedAt is null or g.revokedAt > :recorded) and (g.expiresAt is null or g.expiresAt > :clock) order by g.id")
    List<Held> asOf(Collection<UUID> securables, Instant recorded, Instant clock);

    @Query(SELECT + "g.securableId in :securables and g.privilege = 'OWNER'")
    List<Held> owners(Collection<UUID> securables, Instant now);

    @Modifying(flushAutomatically = true)
    @Query(END + "g.id = :id")
    void end(long id, String by, Instant now, @Nullable String reason);

    @Modifying(flushAutomatically = true)
    @Query(END + "g.principalId = :principal")
    int endAllOf(UUID principal, String by, Instant now, String reason);

    @Modifying
    @Query(END + "g.securableId in (select s.id from SecurableRow s where s.droppedAt = :now)")
    void endDropped(String by, Instant now, String reason);

    @Query(
            "select g.principalId from GrantRow g where g.securableId = :securable and g.privilege = 'OWNER' and g.revokedAt = :end")
    Optional<UUID> ownerUntil(UUID securable, Instant end);

    @Query(SELECT + "g.securableId in :securables")
    List<Held> on(Collection<UUID> securables, Instant now, Limit limit);
}
