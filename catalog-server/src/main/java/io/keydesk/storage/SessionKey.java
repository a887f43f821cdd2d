package io.keydesk.storage;

import java.time.Instant;

/** A short-lived key from STS. */
public record SessionKey(String accessKeyId, String secretAccessKey, String sessionToken, Instant expiresAt) {
    @Override
    public String toString() {
        return accessKeyId;
    }
}
