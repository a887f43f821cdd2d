package io.keydesk.domain;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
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
    /** What a directory can say about a person. The names are stored. */
    public enum Trait {
        USER_NAME,
        EMAIL,
        DISPLAY_NAME,
        GIVEN_NAME,
        FAMILY_NAME,
        EXTERNAL_ID,
        PICTURE_URL
    }

    /** What a directory says about a person. It is stored as JSON. */
    public record Profile(Map<Trait, String> traits) {
        public static final Profile EMPTY = new Profile(Map.of());

        public Profile {
            traits = Map.copyOf(traits);
            Optional.ofNullable(traits.get(Trait.USER_NAME)).ifPresent(Name::ofPrincipal);
            traits.forEach((trait, value) -> Text.checkLabel(
                    "The " + trait.name().toLowerCase(Locale.ROOT).replace('_', ' '), value));
        }

        public @Nullable String get(Trait trait) {
            return traits.get(trait);
        }

        /** @param value null or empty to forget it */
        public Profile with(Trait trait, @Nullable String value) {
            Map<Trait, String> next = new HashMap<>(traits);
            next.compute(trait, (key, old) -> value == null || value.isEmpty() ? null : value);
            return new Profile(next);
        }

        /** What the person's tokens will call them. */
        public Optional<Name> principalName() {
            return Optional.ofNullable(traits.getOrDefault(Trait.EMAIL, traits.get(Trait.USER_NAME)))
                    .map(Name::ofPrincipal);
        }
    }

    /** The account at an identity provider that the principal was bound to at its first sign-in. */
    public record Identity(String issuer, String subject) {}

    /** The name by which a directory looks the person up. */
    public String userName() {
        return requireNonNullElse(profile.get(Trait.USER_NAME), name.toString());
    }
}
