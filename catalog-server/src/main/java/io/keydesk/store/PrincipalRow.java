package io.keydesk.store;

import io.keydesk.domain.Name;
import io.keydesk.domain.Principal;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

@Entity
@jakarta.persistence.Table(name = "principal")
class PrincipalRow {
    @Id
    UUID id;

    String name;
    byte[] foldedName;
    boolean active;

    @Nullable
    String displayName;

    @Nullable
    String externalId;

    @Nullable
    String pictureUrl;

    @Nullable
    String issuer;

    @Nullable
    String subject;

    Instant createdAt;
    Instant updatedAt;

    Principal value() {
        Principal.Identity identity =
                issuer == null || subject == null ? null : new Principal.Identity(issuer, subject);
        return new Principal(
                id,
                Name.ofPrincipal(name),
                active,
                new Principal.Profile(displayName, externalId, pictureUrl),
                identity,
                createdAt,
                updatedAt);
    }
}
