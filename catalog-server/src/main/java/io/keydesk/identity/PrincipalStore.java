package io.keydesk.identity;

import io.keydesk.change.CatalogEvent;
import io.keydesk.change.UnitOfWork;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Moment;
import io.keydesk.core.Name;
import io.keydesk.core.TextFormats;
import io.keydesk.db.SqlBatches;
import io.keydesk.db.cache.CacheTags;
import io.keydesk.db.cache.ReadCache;
import io.keydesk.history.FormerNameStore;
import jakarta.persistence.EntityManager;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.data.domain.Limit;
import org.springframework.stereotype.Component;

/** Stores users, groups and services. A row is never deleted, so that the history of grants keeps the principal's name. */
@Component
public class PrincipalStore {
    private static final int BYTES_PER_GROUP_NAME = 150;

    private static final String PRINCIPAL_SLOT = "principal";

    private final PrincipalRepository rows;
    private final MembershipStore memberships;
    private final FormerNameStore formerNames;
    private final EntityManager entities;

    private final ReadCache cache;
    private final UnboundAccountStore unboundAccounts;

    PrincipalStore(
            PrincipalRepository rows,
            MembershipStore memberships,
            FormerNameStore formerNames,
            EntityManager entities,
            ReadCache cache,
            UnboundAccountStore unboundAccounts) {
        this.rows = rows;
        this.memberships = memberships;
        this.formerNames = formerNames;
        this.entities = entities;
        this.cache = cache;
        this.unboundAccounts = unboundAccounts;
    }

    public Optional<Principal> byName(Name name) {
        return findByKey(name, found -> found.name().equals(name), () -> rows.findByFoldedName(name.key()));
    }

    /** Tries the id that the key had lately, and asks the database if that principal no longer has the key. */
    private Optional<Principal> findByKey(
            Object key, Predicate<Principal> stillHasKey, Supplier<Optional<PrincipalRow>> query) {
        long evictionsBefore = cache.evictions();
        Optional<Principal> known = cache.guess(key).flatMap(this::byId).filter(stillHasKey);
        if (known.isPresent()) {
            return known;
        }
        return query.get().map(row -> {
            cache.remember(key, row.id);
            if (!row.isDeleted()) {
                cache.fill(evictionsBefore, row.id, PRINCIPAL_SLOT, row.weighed());
            }
            return row.value();
        });
    }

    /** Finds many principals by their names, without the cache. */
    public List<Principal> byNames(Collection<Name> names) {
        return SqlBatches.of(names.stream().map(Name::key).toList(), rows::findByFoldedNameIn).stream()
                .map(PrincipalRow::value)
                .toList();
    }

    /** A client id counts before a name, so that nobody can receive a service's grants by taking its client id as a name. */
    public Optional<Principal> byNameOrClientId(Name name) {
        Optional<Principal> service = TextFormats.isUuid(name.toString())
                ? byId(UUID.fromString(name.toString())).filter(found -> found.type() == Principal.Type.SERVICE)
                : Optional.empty();
        return service.or(() -> byName(name));
    }

    /** Returns the principal with this name, and fails if there is none. */
    public Principal named(Name name) {
        return byName(name).orElseThrow(() -> notFound(name));
    }

    /** Returns the principal that a grant names, by its name or its client id, and fails if there is none. */
    public Principal grantee(Name name) {
        return byNameOrClientId(name).orElseThrow(() -> notFound(name));
    }

    private static Failure notFound(Name name) {
        return new Failure(ErrorCode.NOT_FOUND, "User, group or service not found: " + name);
    }

    /** Returns the principal that is to be given a privilege or an object, and fails unless it is active. */
    public Principal recipient(Name name) {
        Principal principal = grantee(name);
        if (!principal.active()) {
            throw new Failure(
                    ErrorCode.FAILED_PRECONDITION, "The " + principal.type().noun() + " " + name + " is deactivated.");
        }
        return principal;
    }

    /** Finds a principal. The result is empty for one that was deleted. */
    public Optional<Principal> byId(UUID id) {
        return cache.find(
                id,
                PRINCIPAL_SLOT,
                () -> Optional.ofNullable(entities.find(PrincipalRow.class, id))
                        .filter(row -> !row.isDeleted())
                        .map(PrincipalRow::weighed));
    }

    /** Finds many principals, without the cache. Those that were deleted are left out. */
    public Map<UUID, Principal> byIds(Collection<UUID> ids) {
        return SqlBatches.of(ids, rows::findByIdIn).stream()
                .filter(row -> !row.isDeleted())
                .collect(Collectors.toMap(row -> row.id, PrincipalRow::value));
    }

    public Optional<Principal> byIdentity(Principal.Identity identity) {
        return findByKey(
                identity,
                found -> identity.equals(found.identity()),
                () -> rows.findByIssuerAndSubject(identity.issuer(), identity.storedSubject()));
    }

    /** Finds users by their userName, or groups by their externalId. */
    public List<Principal> byAlias(Principal.Type type, String alias) {
        return ofType(type, rows.findByFoldedAliasIn(List.of(PrincipalRow.key(alias))))
                .toList();
    }

    /** Returns the users who have this as their name or as their userName. There can be two, and the first then has it as its name. */
    public List<Principal> usersCalled(Name name) {
        Stream<Principal> named = byName(name).filter(principal -> principal.type() == Principal.Type.USER).stream();
        return Stream.concat(
                        named,
                        byAlias(Principal.Type.USER, name.toString()).stream()
                                .filter(user -> !user.name().equals(name)))
                .toList();
    }

    /** Returns the groups that have one of these as their name or their externalId. The group of all users is left out. */
    public Set<UUID> groupsCalled(Set<String> names) {
        if (names.isEmpty()) {
            return Set.of();
        }
        return cache.get(CacheTags.GROUP_NAMES, names, () -> {
            int bytes = names.stream()
                    .mapToInt(name -> BYTES_PER_GROUP_NAME + name.length())
                    .sum();
            return new ReadCache.Weighed<>(findGroups(names), bytes);
        });
    }

    private Set<UUID> findGroups(Set<String> names) {
        List<byte[]> keys = names.stream().map(PrincipalRow::key).toList();
        return Stream.of(SqlBatches.of(keys, rows::findByFoldedNameIn), SqlBatches.of(keys, rows::findByFoldedAliasIn))
                .flatMap(found -> ofType(Principal.Type.GROUP, found))
                .map(Principal::id)
                .filter(id -> !id.equals(Principal.EVERYONE))
                .collect(Collectors.toUnmodifiableSet());
    }

    private static Stream<Principal> ofType(Principal.Type type, List<PrincipalRow> found) {
        return found.stream()
                .filter(row -> !row.isDeleted())
                .map(PrincipalRow::value)
                .filter(principal -> principal.type() == type);
    }

    /** Returns these principals, deleted ones too, under the names that they had at the moment. */
    public Map<UUID, Principal> at(Collection<UUID> ids, Moment moment) {
        Map<UUID, FormerNameStore.FormerName> former = formerNames.at(ids, moment);
        return SqlBatches.of(ids, rows::findByIdIn).stream().collect(Collectors.toMap(row -> row.id, row -> {
            FormerNameStore.FormerName then = former.get(row.id);
            return row.valueWithName(then == null ? row.name : then.name());
        }));
    }

    /** Returns the ids of whoever has this name or client id, or had the name before a rename or a delete. */
    public Set<UUID> everCalled(Name name) {
        return Stream.concat(
                        byNameOrClientId(name).map(Principal::id).stream(),
                        formerNames.principalsOnceCalled(name).stream())
                .collect(Collectors.toSet());
    }

    /** Tells whether a principal was deleted while it had this name, or a user while they had it as their userName. */
    public boolean wasDeleted(Name name) {
        return formerHolders(name)
                .anyMatch(row -> row.isDeleted() && row.value().goesBy(name));
    }

    private Stream<PrincipalRow> formerHolders(Name name) {
        return Stream.concat(
                SqlBatches.of(formerNames.principalsOnceCalled(name), rows::findByIdIn).stream(),
                rows.findByFoldedAliasIn(List.of(PrincipalRow.key(name.toString()))).stream()
                        .filter(PrincipalRow::isDeleted));
    }

    /** A person's token says only a name. So a token that was ended for an earlier holder must not sign in as the next. */
    private void inheritEndOfTokens(PrincipalRow row, Name name) {
        if (row.is(Principal.Type.USER)) {
            formerHolders(name)
                    .flatMap(former -> Stream.ofNullable(former.tokensEndedAt))
                    .forEach(row::endTokens);
        }
    }

    private void inheritEndOfTokensByUserName(PrincipalRow row, Principal.Profile profile) {
        String userName = profile.get(Principal.Trait.USER_NAME);
        if (userName != null) {
            inheritEndOfTokens(row, Name.ofPrincipal(userName));
        }
    }

    /** Returns whoever had this name at the moment. Of several, the deleted ones come first. */
    public List<Principal> calledAt(Name name, Moment moment) {
        return at(everCalled(name), moment).values().stream()
                .filter(one -> one.name().equals(name) && !one.createdAt().isAfter(moment.recorded()))
                .sorted(Comparator.comparing(Principal::createdAt))
                .toList();
    }

    /** Finds the last principal that had the name at the moment. A deleted one counts too, because its keys may still work. */
    public Principal lastCalled(Name name, Moment moment) {
        List<Principal> named = calledAt(name, moment);
        return named.isEmpty() ? grantee(name) : named.get(named.size() - 1);
    }

    /** Returns a page in the order of creation, so that a new principal never shifts an earlier page. */
    public List<Principal> page(Principal.Type type, int skip, int count) {
        return count == 0
                ? List.of()
                : ofType(type, rows.page(type.name(), skip, count)).toList();
    }

    /** Returns the principals that follow the given {@link Name#key()}, in the order of their names. */
    public List<Principal> after(Principal.Type type, byte[] key, int limit) {
        return ofType(type, rows.after(type.name(), key, Limit.of(limit))).toList();
    }

    public long count(Principal.Type type) {
        return rows.count(type.name());
    }

    public Principal insert(
            UnitOfWork work, Principal.Type type, Name name, boolean active, Principal.Profile profile) {
        PrincipalRow row = new PrincipalRow();
        row.id = UUID.randomUUID();
        row.type = type.name();
        row.setNameAndProfile(name, profile);
        inheritEndOfTokens(row, name);
        inheritEndOfTokensByUserName(row, profile);
        row.createdAt = work.now();
        row.updatedAt = work.now();
        entities.persist(row);
        entities.flush();
        return setActive(work, row.id, active);
    }

    /** Ties the principal to an account at an identity provider. Tokens that were ended for that account stay ended. */
    public Principal bind(UnitOfWork work, UUID id, Principal.Identity identity) {
        return edit(work, id, row -> {
            row.issuer = identity.issuer();
            row.subject = identity.storedSubject();
            unboundAccounts.tokensEndedAt(identity).ifPresent(row::endTokens);
            entities.flush();
        });
    }

    /** Frees the principal's account, if it has one. The account's tokens from before {@code tokensEndedAt} stay refused. */
    public void unbind(UnitOfWork work, UUID id, Instant tokensEndedAt) {
        edit(work, id, row -> {
            Principal.Identity account = row.value().identity();
            if (account != null) {
                unboundAccounts.add(account, tokensEndedAt);
            }
            row.issuer = null;
            row.subject = null;
            entities.flush();
        });
    }

    /** Moves {@link Principal#updatedAt}, so that no storage key from before is handed out again. */
    public Principal markUpdated(UnitOfWork work, UUID id) {
        return edit(work, id, row -> {});
    }

    /** Sets the principal's name and profile. */
    public Principal describe(UnitOfWork work, UUID id, Name name, Principal.Profile profile) {
        return edit(work, id, row -> {
            if (!row.name.equals(name.toString())) {
                formerNames.addForPrincipal(id, Name.ofPrincipal(row.name), work.now());
                inheritEndOfTokens(row, name);
                work.emit(new CatalogEvent.PrincipalRenamed(id));
            }
            inheritEndOfTokensByUserName(row, profile);
            row.setNameAndProfile(name, profile);
        });
    }

    /**
     * Activates or deactivates a principal. A user or a service also joins or leaves {@code account users}, so the
     * history of that group is the history of who could sign in.
     */
    public Principal setActive(UnitOfWork work, UUID id, boolean active) {
        return edit(work, id, row -> {
            if (row.active != active && !row.is(Principal.Type.GROUP)) {

                if (active) {
                    memberships.join(work, id, Set.of(Principal.EVERYONE), /* claimed= */ false);
                } else {
                    memberships.leave(work, id, Set.of(Principal.EVERYONE), /* claimed= */ false);
                    row.endTokens(work.now());
                }
            }
            row.active = active;
        });
    }

    /**
     * Marks the principal as deleted, which lets another take its name. A restore gives nothing back to a principal
     * that was deleted after the drop.
     */
    public void delete(UnitOfWork work, UUID id) {
        edit(work, id, row -> {
            formerNames.addForPrincipal(id, Name.ofPrincipal(row.name), work.now());
            row.foldedName = null;
            row.foldedAlias = row.is(Principal.Type.USER) ? row.foldedAlias : null;
            row.deletedAt = work.now();
            row.endTokens(work.now());
        });
    }

    private Principal edit(UnitOfWork work, UUID id, Consumer<PrincipalRow> edit) {
        PrincipalRow row = entities.find(PrincipalRow.class, id);
        edit.accept(row);
        work.emit(new CatalogEvent.PrincipalChanged(id, row.is(Principal.Type.GROUP)));
        row.updatedAt = work.now();
        return row.value();
    }

    /** Tells whether a principal has this id, or had it before it was deleted. */
    public boolean wasEverUsed(UUID id) {
        return entities.find(PrincipalRow.class, id) != null;
    }
}
