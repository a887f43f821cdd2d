package io.keydesk.store;

import io.keydesk.domain.StoragePath;
import jakarta.persistence.EntityManager;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Repository;

/** The folders for which a path key is out. A key cannot be called back, so nobody else may put a table there meanwhile. */
@Repository
public class PathKeys {
    private final PathKeyRows rows;
    private final EntityManager entities;

    PathKeys(PathKeyRows rows, EntityManager entities) {
        this.rows = rows;
        this.entities = entities;
    }

    public void add(UUID principalId, StoragePath path, Instant expiresAt) {
        rows.deleteExpired(Instant.now());
        if (!rows.existsByPathAndPrincipalIdAndExpiresAtGreaterThanEqual(path.key(), principalId, expiresAt)) {
            PathKeyRow row = new PathKeyRow();
            row.principalId = principalId;
            row.path = path.key();
            row.expiresAt = expiresAt;
            entities.persist(row);
        }
    }

    /** When the last key that opens any of this folder expires, leaving out one principal's keys. */
    public Optional<Instant> outUntil(StoragePath path, @Nullable UUID except) {
        return rows.overlapping(path.ancestorKeys(), path.key(), path.endKey(), Instant.now()).stream()
                .filter(row -> !row.principalId.equals(except))
                .map(row -> row.expiresAt)
                .max(Comparator.naturalOrder());
    }

    /** The same for one principal's keys alone. */
    public Optional<Instant> heldUntil(StoragePath path, UUID principalId) {
        return rows.overlapping(path.ancestorKeys(), path.key(), path.endKey(), Instant.now()).stream()
                .filter(row -> row.principalId.equals(principalId))
                .map(row -> row.expiresAt)
                .max(Comparator.naturalOrder());
    }
}
