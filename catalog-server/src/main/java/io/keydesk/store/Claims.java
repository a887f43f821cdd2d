package io.keydesk.store;

import io.keydesk.domain.Stamp;
import io.keydesk.domain.StoragePath;
import jakarta.persistence.EntityManager;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.domain.Limit;
import org.springframework.stereotype.Repository;

/** Which object holds which folder. An overlap is one look-up of the ancestors and one range probe. */
@Repository
public class Claims {
    public enum Purpose {
        /** A table's own folder. */
        DATA,
        EXTERNAL_LOCATION,
        /** A storage root's {@value StoragePath#MANAGED_FOLDER} folder. Catalogs and schemas may share one. */
        MANAGED_STORAGE
    }

    private final ClaimRows rows;
    private final EntityManager entities;

    Claims(ClaimRows rows, EntityManager entities) {
        this.rows = rows;
        this.entities = entities;
    }

    /** The holder of this folder or of one that contains it. */
    public Optional<UUID> holderOf(Purpose purpose, StoragePath path) {
        return rows.holdersOf(purpose.name(), path.ancestorKeys(), Limit.of(1)).stream()
                .findFirst();
    }

    /** Whether this folder or one inside it is claimed. */
    public boolean anyWithin(Purpose purpose, StoragePath path) {
        return !rows.holdersBetween(purpose.name(), path.key(), path.endKey(), Limit.of(1))
                .isEmpty();
    }

    /** The same, leaving out the claims that dropped managed tables keep. */
    public boolean anyLiveWithin(Purpose purpose, StoragePath path) {
        return !rows.liveHoldersBetween(purpose.name(), path.key(), path.endKey(), Limit.of(1))
                .isEmpty();
    }

    /** How many folders of objects and storage roots lie in this one. */
    public long countWithin(StoragePath path) {
        return rows.countBetween(path.key(), path.endKey(), Purpose.EXTERNAL_LOCATION.name());
    }

    public boolean anyOverlaps(Purpose purpose, StoragePath path) {
        return holderOf(purpose, path).isPresent() || anyWithin(purpose, path);
    }

    /** Marks the claims in a folder that its external location is leaving. */
    public void strand(StoragePath folder) {
        rows.strand(folder.key(), folder.endKey());
    }

    public boolean isStranded(StoragePath path) {
        return rows.existsByPathInAndStrandedTrue(path.ancestorKeys());
    }

    /** @param managed the server chose the folder, and the claim outlives a drop */
    public void add(UUID securableId, Purpose purpose, StoragePath path, boolean managed) {
        ClaimRow row = new ClaimRow();
        row.securableId = securableId;
        row.purpose = purpose.name();
        row.path = path.key();
        row.managed = managed;
        entities.persist(row);
    }

    public void release(UUID securableId) {
        rows.release(securableId);
    }

    public void release(UUID securableId, StoragePath path) {
        rows.releaseOne(securableId, path.key());
    }

    /** Releases the folders that clients named for the objects that one change dropped. */
    public void releaseDropped(Stamp drop) {
        rows.releaseDropped(drop.at());
    }
}
