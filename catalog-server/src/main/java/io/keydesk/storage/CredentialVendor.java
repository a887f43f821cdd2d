package io.keydesk.storage;

import io.keydesk.audit.AuditTrail;
import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Governance;
import io.keydesk.authz.Operation;
import io.keydesk.change.AuditEvent;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.StoragePath;
import io.keydesk.identity.Principal;
import io.keydesk.identity.PrincipalStore;
import io.keydesk.object.Details;
import io.keydesk.object.Securable;
import io.keydesk.settings.Settings;
import io.keydesk.storage.key.Delegation;
import io.keydesk.storage.key.KeyRecipient;
import io.keydesk.storage.key.KeyScope;
import io.keydesk.storage.key.StorageKey;
import io.keydesk.storage.key.VendedKey;
import io.keydesk.storage.listing.NameProbe;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;

/** Hands out keys. Each one is authorized and audited, whether or not it was cached. */
@Service
public class CredentialVendor {
    private static final Set<Kind> KINDS_WITH_FILES =
            Set.of(Kind.TABLE, Kind.STAGING_TABLE, Kind.VOLUME, Kind.REGISTERED_MODEL);

    private static final Set<Operation> KEY_OPERATIONS =
            Stream.of(Use.values()).map(use -> use.operation).collect(Collectors.toUnmodifiableSet());

    /** If a grant ends more than this long after a key does, the key cannot outlive it, even if STS's clock is off. */
    private static final Duration CLOCK_SKEW = Duration.ofHours(1);

    private final Gate gate;
    private final Governance governance;
    private final LocationRules locations;
    private final FolderClaimStore claims;
    private final AuditTrail audit;
    private final ApplicationEventPublisher events;
    private final Duration ttl;
    private final LiveKeyRegister liveKeys;
    private final ReadOnlyStorage readOnly;
    private final PrincipalStore principals;
    private final Clock clock;
    private final List<PartialKeys> partialKeys;
    private final StorageProviders providers;
    private final NameReservations reservations;
    private final CopyCheck copies;
    private final FolderGuard guard;

    CredentialVendor(
            Gate gate,
            Governance governance,
            LocationRules locations,
            FolderClaimStore claims,
            AuditTrail audit,
            ApplicationEventPublisher events,
            Settings settings,
            LiveKeyRegister liveKeys,
            ReadOnlyStorage readOnly,
            PrincipalStore principals,
            Clock clock,
            List<PartialKeys> partialKeys,
            StorageProviders providers,
            NameReservations reservations,
            CopyCheck copies,
            FolderGuard guard) {
        this.copies = copies;
        this.guard = guard;
        this.reservations = reservations;
        this.principals = principals;
        this.readOnly = readOnly;
        this.liveKeys = liveKeys;
        this.gate = gate;
        this.governance = governance;
        this.locations = locations;
        this.claims = claims;
        this.audit = audit;
        this.events = events;
        this.ttl = settings.vendingTtl();
        this.clock = clock;
        this.partialKeys = partialKeys;
        this.providers = providers;
    }

    /** Says what a key is wanted for. */
    public enum Use {
        READ(Operation.VEND_READ),
        READ_WRITE(Operation.VEND_READ_WRITE),
        /** The key writes the first files of an external table that is not registered yet. */
        CREATE_TABLE(Operation.VEND_CREATE_TABLE);

        private final Operation operation;

        Use(Operation operation) {
            this.operation = operation;
        }
    }

    /** @param kinds what the id may stand for; the first names it in messages */
    public VendedKey forId(Caller caller, UUID id, Use use, Kind... kinds) {
        return forObject(gate.requireById(caller, use.operation, id, Set.of(kinds), kinds[0].noun() + " " + id)
                .orElseThrow(() -> kinds[0].notFound(id.toString())));
    }

    public VendedKey forName(Caller caller, Address address, Use use) {
        return forObject(gate.require(caller, use.operation, address));
    }

    /** Returns a key for one part of an object's folder. */
    public VendedKey forPart(Authorized object, StoragePath part) {
        if (!object.target().folder().contains(part)) {
            throw new IllegalArgumentException(part + " is not a part of the object's folder");
        }
        return vendAndAudit(object, List.of(part));
    }

    /** A path inside an object is judged as that object, and gets the object's key. */
    public VendedKey forPath(Caller caller, StoragePath given, Use use) {
        StoragePath path = use == Use.CREATE_TABLE ? given : claims.claimedReadingOf(given);
        providers.checkScopeFits(path);
        Optional<UUID> holder =
                use == Use.CREATE_TABLE ? Optional.empty() : claims.holderOf(FolderClaimStore.Purpose.DATA, path);
        Optional<Authorized> asObject =
                holder.flatMap(id -> gate.requireAt(caller, use.operation, id, KINDS_WITH_FILES, path));
        if (asObject.isPresent()) {
            return forPathInObject(asObject.get(), path);
        }
        Optional<Authorized> asCopy = use == Use.READ ? ownCopyAt(caller, path) : Optional.empty();
        if (asCopy.isPresent()) {
            return forObject(asCopy.get());
        }
        return forUnclaimedPath(caller, path, use);
    }

    /** Returns the table whose filtered copy holds the path, if that is the very copy which the caller may read. */
    Optional<Authorized> ownCopyAt(Caller caller, StoragePath path) {
        return ManagedStorage.tableOfCopyAt(path)
                .flatMap(id -> gate.lookUp(caller, id))
                .filter(table -> table.kind() == Kind.TABLE)
                .flatMap(table -> table.ifPermits(Operation.VEND_READ))
                .filter(table -> table.target().details().showsCopy()
                        && table.target().folder().contains(path));
    }

    private VendedKey forPathInObject(Authorized object, StoragePath path) {
        gate.requireUnrestricted(object);
        for (PartialKeys rule : partialKeys) {
            if (rule.kind() == object.target().kind()) {
                return forPart(object, rule.partAt(object, path));
            }
        }
        return forObject(object);
    }

    private VendedKey forUnclaimedPath(Caller caller, StoragePath path, Use use) {
        VendedKey vended = fetch(authorizePath(caller, path, use), List.of(path), (scope, key) -> {});
        // The key is registered under the write lock, so no table can appear in the folder after the check.
        return governance.change(() -> authorizePath(caller, path, use), change -> {
            if (vended.hasKey()) {
                liveKeys.addForPath(caller, vended);
            }
            change.audit(auditEvent(change.authorized(), vended));
            return vended;
        });
    }

    private Authorized authorizePath(Caller caller, StoragePath path, Use use) {
        Authorized holder = locations.require(caller, use.operation, path);
        Optional<String> obstacle = obstacleToPathKey(holder, path, use);
        if (obstacle.isPresent()) {
            throw gate.refuse(
                    caller,
                    use.operation,
                    holder.subject(),
                    "There is no key for " + path + ": it " + obstacle.get() + ".");
        }
        return holder;
    }

    /** Returns why nobody can have this key at present, whatever their grants, or empty if nothing is in the way. */
    private Optional<String> obstacleToPathKey(Authorized holder, StoragePath path, Use use) {
        Optional<String> occupied = locations.obstacle(path).or(() -> guard.obstacleToKey(path));
        if (occupied.isPresent()) {
            return occupied;
        }
        if (use != Use.READ && readOnly.overlaps(path)) {
            return Optional.of("overlaps an external location that is read-only, or whose credential is");
        }
        return switch (use) {
            case READ -> Optional.empty();
            case READ_WRITE -> liveKeys.obstacleToLooseFiles(holder, path);
            case CREATE_TABLE -> liveKeys.obstacleToNewFiles(holder.caller(), path);
        };
    }

    /** @param object authorized for one of the two vending operations */
    public VendedKey forObject(Authorized object) {
        checkHasFiles(object);
        return vendAndAudit(object, object.target().folders());
    }

    void checkHasFiles(Authorized object) {
        if (!object.target().details().holdsData()) {
            throw Failure.invalid("A view has no files, and so no keys. Ask for those of the tables that it reads.");
        }

        copies.checkIsReadable(object);
        // A staging table must not keep giving keys to a caller who has lost the right to place a table there.
        if (object.target().kind() == Kind.STAGING_TABLE
                && object.target().details().placedByClient()) {
            locations.require(
                    object.caller(), Operation.PLACE_TABLE, object.target().folder());
        }
    }

    /** Tells whether the caller would get a key that writes. A route that gives the widest key asks this first. */
    public boolean mayWrite(Authorized object) {
        return object.permits(Operation.VEND_READ_WRITE)
                && object.target().folders().stream().noneMatch(readOnly::contains);
    }

    void checkIsWritable(Authorized object, List<StoragePath> folders) {
        if (object.operation() != Operation.VEND_READ && folders.stream().anyMatch(readOnly::contains)) {
            throw gate.refuseWriteKey(
                    object,
                    "There is no key that writes to this "
                            + object.target().kind().noun() + ": it " + ReadOnlyStorage.REASON + ".");
        }
    }

    private VendedKey vendAndAudit(Authorized object, List<StoragePath> folders) {
        checkIsWritable(object, folders);
        VendedKey vended =
                fetch(object, folders, (scope, key) -> liveKeys.addForObject(object, scope, key, /* signing= */ false));
        audit.commit(auditEvent(object, vended));
        if (vended.write()) {
            events.publishEvent(new WriteKeyVended(object.target(), vended.expiresAt()));
        }
        return vended;
    }

    /**
     * Gets a key from the store or the cache. The key must not leave the server before its audit row is committed.
     *
     * @param onNewKey is told what a key opens and until when, unless the key was cached
     */
    private VendedKey fetch(
            Authorized authorized, List<StoragePath> folders, BiConsumer<KeyScope, AuditEvent.Key> onNewKey) {
        KeyScope scope = scopeOf(authorized, folders);
        Delegation offered = providers.offers(scope.folder());
        if (offered == Delegation.NONE) {
            return new VendedKey(
                    folders,
                    scope.write(),
                    new StorageKey.None(scope.endOf(clock.instant().plus(ttl))));
        }
        if (!offered.hasKeys()) {
            throw onlySigned(scope.folder());
        }
        Securable target = authorized.target();
        boolean forObject = KINDS_WITH_FILES.contains(target.kind());
        StorageKey key = providers
                .of(scope.folder())
                .vend(
                        recipient(authorized),
                        scope,
                        reservations.of(authorized.caller(), forObject ? target.id() : null, scope.folder()),
                        newKey -> onNewKey.accept(scope, identify(newKey)));
        return new VendedKey(folders, scope.write(), key);
    }

    static Failure onlySigned(StoragePath folder) {
        return new Failure(
                ErrorCode.FAILED_PRECONDITION,
                "There is no key for " + folder + ", because its store is set to remote signing."
                        + " Use an Iceberg client that can sign, such as Spark's or PyIceberg with s3fs, and let it send the header"
                        + " X-Iceberg-Access-Delegation: remote-signing."
                        + " Other clients need a store with STS, whose access is sts or both.");
    }

    KeyScope scopeOf(Authorized authorized, List<StoragePath> folders) {
        if (!KEY_OPERATIONS.contains(authorized.operation())) {
            throw new IllegalArgumentException(authorized.operation() + " does not allow a key");
        }
        // This is null if the grants outlast the key. A session policy can state only whole seconds.
        Instant until = authorized
                .until()
                .filter(clock.instant().plus(ttl).plus(CLOCK_SKEW)::isAfter)
                .map(end -> end.truncatedTo(ChronoUnit.SECONDS))
                .orElse(null);
        Securable target = authorized.target();
        return new KeyScope(
                folders,
                authorized.operation() != Operation.VEND_READ,
                until,
                KINDS_WITH_FILES.contains(target.kind()) ? probeOf(target.details()) : NameProbe.NEEDED);
    }

    private static NameProbe probeOf(Details object) {
        if (!object.placedByClient()) {
            return NameProbe.HARMLESS;
        }
        return object.isReadByListing() ? NameProbe.NEEDED : NameProbe.OPTIONAL;
    }

    /**
     * A key may have been stolen from someone who was disabled for that reason, so any change to a principal ends the reuse
     * of its keys. The ids keep a successor of the same name, or in the same folder, from getting its predecessor's key.
     */
    KeyRecipient recipient(Authorized authorized) {
        Caller caller = authorized.caller();
        Instant changed = principals.byId(caller.id()).map(Principal::updatedAt).orElseGet(clock::instant);
        return new KeyRecipient(
                caller.name().toString(),
                List.of(caller.id(), changed, authorized.target().id(), liveKeys.generation()));
    }

    private AuditEvent auditEvent(Authorized authorized, VendedKey vended) {

        return authorized
                .caller()
                .actor()
                .allowed(
                        clock.instant(),
                        authorized.operation(),
                        authorized.subject(),
                        Map.of(
                                "url",
                                vended.folder().toString(),
                                "expires_at",
                                vended.expiresAt().toString()))
                .withKey(identify(vended.key()));
    }

    private static AuditEvent.Key identify(StorageKey key) {
        return new AuditEvent.Key(key.publicId().orElse(null), key.expiresAt());
    }
}
