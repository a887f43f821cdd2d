package io.keydesk.storage;

import static java.util.Objects.requireNonNull;

import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.KeyHolderCheck;
import io.keydesk.authz.LiveKey;
import io.keydesk.authz.Operation;
import io.keydesk.change.AuditEvent;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.StoragePath;
import io.keydesk.db.cache.CacheValidator;
import io.keydesk.storage.key.KeyScope;
import io.keydesk.storage.key.VendedKey;
import io.keydesk.storage.listing.LiveListingStore;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/**
 * Keeps a key from opening an object that it was not made for. A key cannot be called back, and it opens a folder,
 * whichever object has that folder by then. So every key is registered before it leaves, and a folder goes to another
 * object only if each holder of a key for it could get such a key for that object too.
 *
 * <p>A key that may list its folder's bare name also sees the names in neighbours that begin with it. Such a neighbour is
 * guarded in the same way, as if the key could read it.
 */
@Component
public class LiveKeyRegister {
    private static final List<String> MANAGED_OBJECT_FOLDERS =
            List.of("tables", "volumes", "models", ManagedStorage.FILTERED);

    private final LiveKeyStore keys;
    private final KeyHolderCheck holders;
    private final FolderClaimStore claims;
    private final LiveListingStore listings;
    private final CacheValidator cacheValidator;
    private final FolderGuard guard;
    private final Gate gate;

    LiveKeyRegister(
            LiveKeyStore keys,
            LiveListingStore listings,
            KeyHolderCheck holders,
            FolderClaimStore claims,
            CacheValidator cacheValidator,
            FolderGuard guard,
            Gate gate) {
        this.guard = guard;
        this.gate = gate;
        this.listings = listings;
        this.keys = keys;
        this.holders = holders;
        this.claims = claims;
        this.cacheValidator = cacheValidator;
    }

    /** Returns a number that changes whenever a failover may have lost rows of the register. A key from before must not leave again. */
    long generation() {
        return cacheValidator.generation();
    }

    /**
     * Registers an object's key without the write lock. The object may have been dropped while STS was asked, and its
     * successor may have looked at the register too early. So the rows are committed first, and the key may leave only if
     * the object still has its folders afterwards: any later successor then finds the rows.
     */
    void addForObject(Authorized object, KeyScope scope, AuditEvent.Key key, boolean signing) {
        UUID id = object.target().id();
        for (StoragePath folder : scope.folders()) {
            keys.add(
                    new LiveKey(object.caller().id(), id, folder, scope.write(), key.expiresAt()),
                    key.accessKeyId(),
                    signing);
        }
        boolean isForCopy = object.target().details().showsCopy();
        if (!isForCopy && !scope.folders().stream().allMatch(folder -> claims.isInLiveObject(folder, id))) {
            throw object.target().kind().notFound(id + " has just been dropped or moved");
        }
        // For the same reason, whoever contains the holder either finds the rows, or has disabled it by now.
        if (!keys.isActive(object.caller().id())) {
            throw new Failure(ErrorCode.PERMISSION_DENIED, object.caller().name() + " is deactivated.");
        }
        // And whoever sets a policy either finds the rows and reports the key, or has restricted the holder by now.
        if (!isForCopy && object.isSubjectToPolicies()) {
            cacheValidator.validate();
            gate.lookUp(object.caller(), id)
                    .flatMap(table -> table.ifPermits(Operation.GET))
                    .ifPresent(gate::requireUnrestricted);
        }
    }

    /** Registers a path's key, under the write lock. A caller who asks again gets the same key, which needs no second row. */
    void addForPath(Caller holder, VendedKey vended) {
        LiveKey key = new LiveKey(
                holder.id(),
                null,
                vended.folder(),
                vended.write(),
                vended.expiresAt().truncatedTo(ChronoUnit.MICROS));
        if (!keys.overlapping(vended.folders()).contains(key)) {
            keys.add(key, vended.key().publicId().orElse(null), /* signing= */ false);
        }
    }

    /** Refuses to give these folders to an object, which the transaction has already made or restored with its grants. */
    public void checkMayGive(Caller caller, Map<StoragePath, UUID> objectByFolder) {
        guard.checkMayGive(caller, objectByFolder);
        listings.seeing(objectByFolder.keySet()).forEach((folder, seeing) -> {
            UUID id = requireNonNull(objectByFolder.get(folder));
            refuseIfSeen(
                    folder,
                    seeing.stream().filter(key -> !id.equals(key.objectId()) && !holders.couldGet(caller, key, id)));
        });
        List<LiveKey> live = keys.overlapping(List.copyOf(objectByFolder.keySet()));
        if (live.isEmpty()) {
            return;
        }
        FolderIndex<LiveKey> byFolder = new FolderIndex<>(live, LiveKey::folder);
        objectByFolder.forEach((folder, id) -> refuseIfBlocked(
                folder,
                byFolder.overlapping(folder).stream()
                        .filter(key -> !id.equals(key.objectId()) && !holders.couldGet(caller, key, id))));
    }

    /** An external location governs only the files that are no object's, so the keys of objects are not its concern. */
    void checkMayGiveToLocation(Caller caller, StoragePath url, UUID locationId) {
        refuseIfBlocked(
                url,
                overlapping(url).filter(key -> key.objectId() == null && !holders.couldGet(caller, key, locationId)));
    }

    /** Nobody knows yet who may read the objects that will be made under a storage root, so no key at all may open them. */
    void checkMayGiveToContainer(StoragePath root, StoragePath managedLocation) {
        refuseIfSeen(root, seeing(managedLocation));
        refuseIfBlocked(
                root,
                overlapping(managedLocation)
                        .filter(key -> MANAGED_OBJECT_FOLDERS.stream()
                                .anyMatch(subfolder -> key.folder().contains(managedLocation.resolve(subfolder)))));
    }

    /**
     * Returns why the first files of a new table may not be written here yet, or empty if they may. The table has no name
     * so far, so this supposes that it succeeds each key's object in the same schema. The check runs again with the real
     * table when that is registered.
     */
    Optional<String> obstacleToNewFiles(Caller caller, StoragePath folder) {
        Predicate<LiveKey> blocks =
                key -> !key.holderId().equals(caller.id()) && !holders.couldGetForASuccessor(caller, key);
        return obstacle(overlapping(folder).filter(blocks))
                .or(() -> obstacleOfNeighbour(seeing(folder).filter(blocks)));
    }

    /** Returns why files that are no table's may not be written here yet, or empty if they may. */
    Optional<String> obstacleToLooseFiles(Authorized location, StoragePath folder) {
        Caller caller = location.caller();
        Predicate<LiveKey> blocks =
                key -> !key.holderId().equals(caller.id()) && !holders.couldGet(caller, key, location.id());
        return obstacleOfNeighbour(seeing(folder).filter(blocks))
                .or(() -> lastExpiry(listings.inside(folder).stream().filter(blocks))
                        .map(end -> "holds a folder whose key could list the files beside it until " + end
                                + ". Ask for a folder further down"));
    }

    private static Optional<Instant> lastExpiry(Stream<LiveKey> keys) {
        return keys.map(LiveKey::expiresAt).max(Comparator.naturalOrder());
    }

    private Stream<LiveKey> seeing(StoragePath folder) {
        return listings.seeing(List.of(folder)).getOrDefault(folder, List.of()).stream();
    }

    private static void refuseIfSeen(StoragePath folder, Stream<LiveKey> blockingKeys) {
        refuseIfAny(folder, obstacleOfNeighbour(blockingKeys));
    }

    private static Optional<String> obstacleOfNeighbour(Stream<LiveKey> blockingKeys) {
        return lastExpiry(blockingKeys)
                .map(end ->
                        "begins with the name of a folder beside it, as t10 does with t1, and a key for that folder could list its"
                                + " files until " + end + ". Use a name that does not begin with a neighbour's");
    }

    private Stream<LiveKey> overlapping(StoragePath folder) {
        return keys.overlapping(List.of(folder)).stream();
    }

    private static void refuseIfBlocked(StoragePath folder, Stream<LiveKey> blockingKeys) {
        refuseIfAny(folder, obstacle(blockingKeys));
    }

    private static void refuseIfAny(StoragePath folder, Optional<String> obstacle) {
        if (obstacle.isPresent()) {
            throw Failure.invalid("The location " + folder + " " + obstacle.get() + ".");
        }
    }

    /** The reason names neither the holder nor the object, since the caller may not be allowed to know them. */
    private static Optional<String> obstacle(Stream<LiveKey> blockingKeys) {
        return blockingKeys.max(Comparator.comparing(LiveKey::expiresAt)).map(LiveKeyRegister::describe);
    }

    private static String describe(LiveKey key) {
        String what = key.objectId() == null ? "a path key" : "a key for an object that was there before";
        return "is taken until " + key.expiresAt() + ": " + what
                + " opens it until then, and cannot be called back. Use another folder, or try again after that";
    }
}
