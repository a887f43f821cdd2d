package io.keydesk.store;

import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Repository;

/** The tokens that this server issued. Only their hashes are kept. */
@Repository
public class AccessTokens {
    /** @param groupIds those that the provider's token claimed */
    public record Session(UUID principalId, Set<UUID> groupIds, Instant expiresAt) {}

    private final AccessTokenRows rows;

    AccessTokens(AccessTokenRows rows) {
        this.rows = rows;
    }

    public void add(String token, Session session) {
        rows.deleteExpired(Instant.now());
        AccessTokenRow row = new AccessTokenRow();
        row.hash = Secrets.hash(token);
        row.principalId = session.principalId();
        row.groupIds = StoredJson.write(session.groupIds());
        row.expiresAt = session.expiresAt();
        rows.save(row);
    }

    /** Empty if the token is unknown, expired or revoked. */
    public Optional<Session> session(String token) {
        return rows.findByHash(Secrets.hash(token))
                .map(row -> new Session(
                        row.principalId, Set.of(StoredJson.read(row.groupIds, UUID[].class)), row.expiresAt))
                .filter(session -> session.expiresAt().isAfter(Instant.now()));
    }

    public void end(String token) {
        rows.end(Secrets.hash(token));
    }

    public void endAllOf(UUID principalId) {
        rows.endAllOf(principalId);
    }
}
