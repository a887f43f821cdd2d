package io.keydesk.domain;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Someone who can hold privileges. */
public record Principal(
        UUID id,
        Name name,
        boolean active,
        Profile profile,
        @Nullable Identity identity,
        Instant createdAt,
        Instant updatedAt) {
    /** What a directory says about a person. It plays no part in access. */
    public record Profile(
            @Nullable String displayName,
            @Nullable String externalId,
            @Nullable String pictureUrl) {
        public static final Profile EMPTY = new Profile(null, null, null);

        public Profile {
            Text.checkLabel("displayName", displayName);
            Text.checkLabel("externalId", externalId);
            Text.checkLabel("photos[0].value", pictureUrl);
        }
    }

    /** The account at an identity provider that the principal was bound to at its first sign-in. */
    public record Identity(String issuer, String subject) {}
}
