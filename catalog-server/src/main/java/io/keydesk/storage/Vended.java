package io.keydesk.storage;

import io.keydesk.domain.StoragePath;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** @param key null for a local folder, which no key protects */
public record Vended(
        StoragePath folder,
        boolean write,
        Instant expiresAt,
        @Nullable SessionKey key) {}
