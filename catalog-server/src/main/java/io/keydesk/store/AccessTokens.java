package io.keydesk.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.keydesk.domain.Principal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Repository;

/** The tokens that this server issued. Only their hashes are kept. */
@Repository
public class AccessTokens {
    private final AccessTokenRows rows;

    AccessTokens(AccessTokenRows rows) {
        this.rows = rows;
    }

    public void add(String token, UUID principalId, Instant expiresAt) {
        rows.deleteExpired(Instant.now());
        AccessTokenRow row = new AccessTokenRow();
        row.hash = hash(token);
        row.principalId = principalId;
        row.expiresAt = expiresAt;
        rows.save(row);
    }

    /** Empty if the token is unknown, expired or revoked. */
    public Optional<Principal> holder(String token) {
        return rows.holder(hash(token), Instant.now()).map(PrincipalRow::value);
    }

    public void end(String token) {
        rows.end(hash(token));
    }

    public void endAllOf(UUID principalId) {
        rows.endAllOf(principalId);
    }

    /** A token is 256 random bits, so a fast hash is enough. */
    private static String hash(String token) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(token.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
