package io.keydesk.store;

import io.keydesk.domain.StoragePath;
import jakarta.persistence.EntityManager;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** The folders for which a path key is out. A key cannot be called back, so nobody else may put a table there meanwhile. */
@Component
public class PathKeys {
    private final PathKeyRows rows;
    private final EntityManager entities;

    private final JdbcTemplate sql;

    PathKeys(PathKeyRows rows, EntityManager entities, JdbcTemplate sql) {
        this.sql = sql;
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
        return latest(path, holder -> !holder.equals(except));
    }

    /** The same for one principal's keys alone. */
    public Optional<Instant> heldUntil(StoragePath path, UUID principalId) {
        return latest(path, principalId::equals);
    }

    private Optional<Instant> latest(StoragePath path, Predicate<UUID> holders) {
        List<byte[]> above = path.ancestorKeys();
        String keys = "select principal_id, expires_at from path_key where ";
        return sql
                .query(
                        keys + "path in (?" + ", ?".repeat(above.size() - 1) + ") union all " + keys
                                + "path >= ? and path < ?",
                        (row, number) -> Map.entry(
                                row.getObject(1, UUID.class),
                                row.getObject(2, OffsetDateTime.class).toInstant()),
                        Stream.concat(above.stream(), Stream.of(path.key(), path.endKey()))
                                .toArray())
                .stream()
                .filter(key -> holders.test(key.getKey()))
                .map(Map.Entry::getValue)
                .filter(Instant.now()::isBefore)
                .max(Comparator.naturalOrder());
    }
}
