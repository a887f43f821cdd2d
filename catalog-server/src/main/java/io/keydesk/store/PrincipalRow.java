package io.keydesk.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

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

    byte[] foldedUserName;
    String profile;

    @Nullable
    String issuer;

    @Nullable
    String subject;

    Instant createdAt;
    Instant updatedAt;

    void describe(Name newName, Principal.Profile newProfile) {
        name = newName.toString();
        foldedName = newName.key();
        foldedUserName = userKey(requireNonNullElse(newProfile.get(Principal.Trait.USER_NAME), name));
        profile = StoredJson.write(newProfile);
    }

    static byte[] userKey(String userName) {
        return Name.fold(userName).getBytes(UTF_8);
    }

    Principal value() {
        Principal.Identity identity =
                issuer == null || subject == null ? null : new Principal.Identity(issuer, subject);
        return new Principal(
                id,
                Name.ofPrincipal(name),
                active,
                StoredJson.read(profile, Principal.Profile.class),
                identity,
                createdAt,
                updatedAt);
    }
}
