package io.keydesk.store;

import io.keydesk.domain.Address;
import io.keydesk.domain.Grant;
import io.keydesk.domain.Moment;
import io.keydesk.domain.Privilege;
import io.keydesk.domain.Stamp;
import jakarta.persistence.EntityManager;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Repository;

/** The grants that are in force. Rows are ended and never deleted; {@link GrantHistory} reads them all. */
@Repository
public class Grants {
    private final GrantRows rows;
    private final EntityManager entities;

    Grants(GrantRows rows, EntityManager entities) {
        this.rows = rows;
        this.entities = entities;
    }

    public List<Grant> heldBy(Set<UUID> principalIds, UUID securableId) {
        return values(rows.heldBy(principalIds, securableId, Instant.now()));
    }

    public List<Grant> heldOnAny(Set<UUID> principalIds, Collection<UUID> securableIds) {
        return Batches.of(securableIds, ids -> values(rows.heldOnAny(principalIds, ids, Instant.now())));
    }

    /** Everyone's, ownerships too. */
    public List<Grant> on(Collection<UUID> securableIds, Moment moment) {
        return values(rows.asOf(securableIds, moment.recorded(), moment.clock()));
    }

    /** An object has one owner, or none once that user is deleted. The metastore's owners are the admins. */
    public List<Grant> ownerships(Collection<UUID> securableIds) {
        return values(rows.owners(securableIds, Instant.now()));
    }

    public void add(
            UUID securableId,
            Address address,
            UUID principalId,
            Privilege privilege,
            Stamp stamp,
            @Nullable String reason,
            @Nullable Instant expiresAt) {
        GrantRow row = new GrantRow();
        row.securableId = securableId;
        row.principalId = principalId;
        row.privilege = privilege.name();
        row.grantedOn = address.toString();
        row.grantedBy = stamp.by();
        row.grantedAt = stamp.at();
        row.reason = reason;
        row.expiresAt = expiresAt;
        entities.persist(row);
    }

    public void end(Grant grant, Stamp stamp, @Nullable String reason) {
        rows.end(grant.id(), stamp.by(), stamp.at(), reason);
    }

    /** Returns how many grants were ended. */
    public int endAllOf(UUID principalId, Stamp stamp) {
        return rows.endAllOf(principalId, stamp.by(), stamp.at(), "the principal was deleted");
    }

    /** Ends the grants on the objects that one change dropped. */
    public void endDropped(Stamp drop) {
        rows.endDropped(drop.by(), drop.at(), "the object was dropped");
    }

    private static List<Grant> values(List<GrantRows.Held> found) {
        return found.stream().map(GrantRows.Held::value).toList();
    }
}
