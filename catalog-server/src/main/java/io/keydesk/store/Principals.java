package io.keydesk.store;

import io.keydesk.domain.ErrorCode;
import io.keydesk.domain.Failure;
import io.keydesk.domain.Name;
import io.keydesk.domain.Principal;
import jakarta.persistence.EntityManager;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Repository;

/** Everyone who can hold privileges. A principal is deactivated and never deleted, so that history keeps its name. */
@Repository
public class Principals {
    private final PrincipalRows rows;
    private final EntityManager entities;

    Principals(PrincipalRows rows, EntityManager entities) {
        this.rows = rows;
        this.entities = entities;
    }

    public Optional<Principal> byName(Name name) {
        return rows.findByFoldedName(name.key()).map(PrincipalRow::value);
    }

    public Principal named(Name name) {
        return byName(name).orElseThrow(() -> new Failure(ErrorCode.NOT_FOUND, "User not found: " + name));
    }

    /** The principal that is to be given something. */
    public Principal recipient(Name name) {
        Principal principal = named(name);
        if (!principal.active()) {
            throw new Failure(ErrorCode.FAILED_PRECONDITION, "The user " + name + " is deactivated.");
        }
        return principal;
    }

    public Optional<Principal> byId(UUID id) {
        return Optional.ofNullable(entities.find(PrincipalRow.class, id)).map(PrincipalRow::value);
    }

    public boolean isBound(Principal.Identity identity) {
        return rows.existsByIssuerAndSubject(identity.issuer(), identity.subject());
    }

    /** In order of creation, so that a new user never shifts an earlier page. */
    public List<Principal> page(int skip, int count) {
        return count == 0
                ? List.of()
                : rows.page(skip, count).stream().map(PrincipalRow::value).toList();
    }

    public long count() {
        return rows.count();
    }

    public Principal insert(Name name, boolean active, Principal.Profile profile, Instant now) {
        PrincipalRow row = new PrincipalRow();
        row.id = UUID.randomUUID();
        row.describe(name, profile);
        row.active = active;
        row.createdAt = now;
        row.updatedAt = now;
        entities.persist(row);
        entities.flush();
        return row.value();
    }

    public Principal bind(UUID id, Principal.@Nullable Identity identity, Instant now) {
        return edit(id, now, row -> {
            row.issuer = identity == null ? null : identity.issuer();
            row.subject = identity == null ? null : identity.subject();
        });
    }

    public List<Principal> byUserName(String userName) {
        return rows.findByFoldedUserName(PrincipalRow.userKey(userName)).stream()
                .map(PrincipalRow::value)
                .toList();
    }

    public Principal describe(UUID id, Name name, Principal.Profile profile, Instant now) {
        return edit(id, now, row -> row.describe(name, profile));
    }

    public Principal setActive(UUID id, boolean active, Instant now) {
        return edit(id, now, row -> row.active = active);
    }

    private Principal edit(UUID id, Instant now, Consumer<PrincipalRow> edit) {
        PrincipalRow row = entities.find(PrincipalRow.class, id);
        edit.accept(row);
        row.updatedAt = now;
        return row.value();
    }
}
