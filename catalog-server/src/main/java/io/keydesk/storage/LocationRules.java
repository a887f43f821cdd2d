package io.keydesk.storage;

import static io.keydesk.storage.FolderClaimStore.Purpose.DATA;
import static io.keydesk.storage.FolderClaimStore.Purpose.EXTERNAL_LOCATION;
import static io.keydesk.storage.FolderClaimStore.Purpose.MANAGED_STORAGE;
import static io.keydesk.storage.FolderClaimStore.Purpose.RELEASED;
import static java.util.Objects.requireNonNull;

import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Change;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Operation;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.StoragePath;
import io.keydesk.object.ContainerDetails;
import io.keydesk.object.Metastore;
import io.keydesk.object.Securable;
import io.keydesk.storage.key.Delegation;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Decides which folder may be whose. Claims are made under the write lock, so two cannot pass the same check. */
@Component
public class LocationRules {
    private static final Set<Kind> PATH_HOLDER_KINDS = Set.of(Kind.EXTERNAL_LOCATION, Kind.METASTORE);

    private static final int MAX_FOLDERS = 10;

    private final Gate gate;
    private final FolderClaimStore claims;
    private final Metastore metastore;
    private final ManagedStorage managedStorage;
    private final StoragePath defaultManagedFolder;
    private final LiveKeyRegister liveKeys;
    private final ReadOnlyStorage readOnly;
    private final ForeignStorage foreign;
    private final DatabaseFolder databaseFolder;
    private final StorageProviders providers;

    LocationRules(
            Gate gate,
            FolderClaimStore claims,
            Metastore metastore,
            ManagedStorage managedStorage,
            LiveKeyRegister liveKeys,
            ReadOnlyStorage readOnly,
            ForeignStorage foreign,
            DatabaseFolder databaseFolder,
            StorageProviders providers) {
        this.foreign = foreign;
        this.readOnly = readOnly;
        this.liveKeys = liveKeys;
        this.gate = gate;
        this.claims = claims;
        this.metastore = metastore;
        this.managedStorage = managedStorage;
        this.defaultManagedFolder = managedStorage.shared();

        this.databaseFolder = databaseFolder;
        this.providers = providers;
    }

    /** Passes the gate for the external location that holds the path. Outside all of them, the target is the metastore. */
    public Authorized require(Caller caller, Operation operation, StoragePath path) {
        return Optional.ofNullable(claims.coverOf(path).locationId())
                .flatMap(id -> gate.requireAt(caller, operation, id, PATH_HOLDER_KINDS, path))
                .or(() -> gate.requireAt(caller, operation, metastore.id(), PATH_HOLDER_KINDS, path))
                .orElseThrow();
    }

    /** Passes the gate for a new storage root, in which the server has to write. */
    public void requireStorageRoot(Caller caller, StoragePath root) {
        require(caller, Operation.PLACE_STORAGE_ROOT, root);
        refuseIf(
                root.isInAManagedFolder(),
                root,
                "is or lies inside a folder called " + StoragePath.MANAGED_FOLDER
                        + ". A storage root is the folder above that one");
        readOnly.refuseWrites(root);
    }

    /**
     * Returns why a client may not have this folder for a table or a key, or empty if it may. The reason names no object,
     * since the caller may not be allowed to see it.
     */
    public Optional<String> obstacle(StoragePath path) {
        FolderClaimStore.Surroundings around = claims.around(path);
        return obstacleInData(around).or(() -> obstacleInManagedStorage(around));
    }

    private Optional<String> obstacleInData(FolderClaimStore.Surroundings around) {
        if (databaseFolder.overlaps(around.folder())) {
            return Optional.of("overlaps the server's database folder");
        }
        if (around.overlaps(DATA)) {
            return Optional.of("is, encloses or lies inside the folder of a table, volume or model");
        }
        return Optional.empty();
    }

    private Optional<String> obstacleInManagedStorage(FolderClaimStore.Surroundings around) {
        if (around.folder().overlaps(defaultManagedFolder) || around.overlaps(MANAGED_STORAGE)) {
            return Optional.of(
                    "encloses or lies inside the " + StoragePath.MANAGED_FOLDER + " folder of a storage root");
        }
        return Optional.empty();
    }

    /** Checks a new table's folder before any file in it is read or written. Live keys are checked later, with the claim. */
    public void checkPlace(Caller caller, StoragePath path) {
        require(caller, Operation.PLACE_TABLE, path);
        checkFree(path);
    }

    /** A table has one key, so the folders that it moves through need one bucket and one role. */
    public void checkOneKeyOpens(List<StoragePath> folders) {
        refuseIf(
                folders.stream().map(this::bucketAndLocationOf).distinct().count() > 1,
                folders.get(0),
                "must be in the same bucket and external location as the table's other folders");
        refuseIf(
                folders.size() > MAX_FOLDERS,
                folders.get(0),
                "would be one more than the limit of " + MAX_FOLDERS + " folders for a table");
        providers.checkScopeFits(folders);
    }

    /** A folder that needs no key needs no role, so its external location is left out. */
    private BucketAndLocation bucketAndLocationOf(StoragePath folder) {
        Optional<UUID> locationId = providers.offers(folder) != Delegation.NONE
                ? claims.holderOf(EXTERNAL_LOCATION, folder)
                : Optional.empty();
        return new BucketAndLocation(folder.withAncestors().get(0), locationId);
    }

    private record BucketAndLocation(StoragePath bucket, Optional<UUID> locationId) {}

    /** Claims the folder that a client named for an object, which the transaction has already made. */
    public void claimExternal(Change change, UUID id, StoragePath path) {
        checkFree(path);
        liveKeys.checkMayGive(change.caller(), Map.of(path, id));
        claims.add(change, id, DATA, path, false);
    }

    /**
     * Returns those of the folders that {@link #checkFree} might refuse. A restore has thousands, and checks only these
     * one by one.
     *
     * @param overlappingClaims every claim that overlaps any of the folders
     */
    public List<StoragePath> contested(
            Collection<StoragePath> folders, List<FolderClaimStore.Claim> overlappingClaims) {
        FolderIndex<FolderClaimStore.Claim> held = new FolderIndex<>(
                overlappingClaims.stream()
                        .filter(claim -> claim.purpose() != RELEASED)
                        .toList(),
                FolderClaimStore.Claim::path);
        return folders.stream()
                .filter(folder -> databaseFolder.overlaps(folder)
                        || folder.overlaps(defaultManagedFolder)
                        || held.overlapping(folder).stream().anyMatch(claim -> !isLocationAround(claim, folder)))
                .toList();
    }

    private static boolean isLocationAround(FolderClaimStore.Claim claim, StoragePath folder) {
        return claim.purpose() == EXTERNAL_LOCATION && claim.path().contains(folder);
    }

    /** Refuses a folder that cannot be an external object's. */
    public void checkFree(StoragePath path) {

        providers.checkScopeFits(path);
        refuseIf(path.isRoot(), path, "is a whole bucket or file system; a table or volume needs a folder in it");
        FolderClaimStore.Surroundings around = claims.around(path);
        // A catalog that has moved in keeps its storage root, and its tables stay where the other catalog put them.
        Optional<String> obstacle = obstacleInData(around)
                .or(() -> obstacleInManagedStorage(around).filter(why -> !foreign.contains(path)));
        if (obstacle.isPresent()) {
            throw refusal(path, obstacle.get());
        }
        refuseIf(
                around.overlaps(EXTERNAL_LOCATION) && !around.liesIn(EXTERNAL_LOCATION),
                path,
                "encloses an external location");
    }

    /**
     * Returns the folder for a new managed object.
     *
     * @param group the subfolder for its kind: {@code tables}, {@code volumes} or {@code models}
     */
    public StoragePath managedFolder(Authorized schema, String group, UUID id) {
        return managedStorage.of(schema.chain()).resolve(group, id.toString());
    }

    public void claimManaged(Change change, UUID id, StoragePath path) {
        providers.checkScopeFits(path);
        readOnly.refuseWrites(path);
        // This can happen only after keydesk.storage.default-root was moved into a table.
        if (claims.anyOverlaps(DATA, path)) {
            throw new Failure(
                    ErrorCode.FAILED_PRECONDITION,
                    "The storage root lies inside a table's folder. Check keydesk.storage.default-root.");
        }
        liveKeys.checkMayGive(change.caller(), Map.of(path, id));
        claims.add(change, id, DATA, path, true);
    }

    public void claimStorageRoot(Change change, Securable container) {
        StoragePath root = rootOf(container);
        checkStorageRoot(container, root);
        StoragePath managed = root.resolve(StoragePath.MANAGED_FOLDER);
        claims.release(container.id(), managed);
        claims.add(change, container.id(), MANAGED_STORAGE, managed, false);
    }

    /** The old root stays claimed if objects lie in it, so that nothing else can be put among them. */
    public void moveStorageRoot(Change change, Securable before, Securable after) {
        before.managedLocation()
                .filter(old -> !claims.anyWithin(DATA, old))
                .ifPresent(old -> claims.release(before.id(), rootOf(before).resolve(StoragePath.MANAGED_FOLDER)));
        claimStorageRoot(change, after);
    }

    private static StoragePath rootOf(Securable container) {
        return requireNonNull(container.details(ContainerDetails.class).storageRoot());
    }

    /** Refuses a folder that cannot be this catalog's or schema's storage root. */
    public void checkStorageRoot(Securable container, StoragePath root) {
        StoragePath managed = root.resolve(StoragePath.MANAGED_FOLDER);
        StoragePath own = container.managedLocationUnder(root);
        String longestId = container.id().toString();
        providers.checkScopeFits(own.resolve("models", longestId, "versions", longestId));
        checkOutsideOthers(root, managed);
        liveKeys.checkMayGiveToContainer(root, own);
        if (managed.equals(defaultManagedFolder)
                || claims.holderOf(MANAGED_STORAGE, managed).isPresent()) {
            return;
        }
        refuseIf(
                !claims.externalWithin(managed).stream().allMatch(foreign::contains),
                root,
                "has a table in its " + StoragePath.MANAGED_FOLDER + " folder");
        refuseIf(
                claims.anyWithin(EXTERNAL_LOCATION, managed),
                root,
                "has an external location in its " + StoragePath.MANAGED_FOLDER + " folder");
    }

    /** Ends an external location's claim. What lies in it gets no key until another location covers it. */
    public void releaseExternalLocation(Change change, UUID locationId, StoragePath url) {
        claims.release(locationId);
        claims.markLocationGone(change, url);
    }

    /**
     * Tells whether an external location at this URL would decide the role for a folder that it does not cover yet.
     *
     * @param old the location's present URL, or null if the location is new
     */
    public boolean takesOver(StoragePath url, @Nullable StoragePath old) {
        if (old != null && old.contains(url)) {
            return false;
        }
        if (url.contains(defaultManagedFolder) && (old == null || !old.contains(defaultManagedFolder))) {
            return true;
        }
        long alreadyCovered = old != null && url.contains(old) ? claims.countWithin(old) : 0;
        return claims.countWithin(url) > alreadyCovered;
    }

    public void claimExternalLocation(Change change, UUID locationId, StoragePath url) {
        providers.checkScopeFits(url);
        checkOutsideOthers(url, url);
        refuseIf(claims.anyOverlaps(EXTERNAL_LOCATION, url), url, "overlaps another external location");
        liveKeys.checkMayGiveToLocation(change.caller(), url, locationId);
        claims.add(change, locationId, EXTERNAL_LOCATION, url, false);
    }

    /** Tells whether a live table or a storage root lies in this folder. */
    public boolean isInUse(StoragePath folder) {
        return claims.anyLiveWithin(DATA, folder) || claims.anyWithin(MANAGED_STORAGE, folder);
    }

    /** A storage root or an external location may enclose tables, but not lie inside one. */
    private void checkOutsideOthers(StoragePath given, StoragePath claimed) {
        refuseIf(databaseFolder.overlaps(claimed), given, "overlaps the server's database folder");
        refuseIf(
                defaultManagedFolder.contains(given)
                        || claims.holderOf(MANAGED_STORAGE, given).isPresent(),
                given,
                "lies inside the " + StoragePath.MANAGED_FOLDER + " folder of a storage root");
        refuseIf(
                claims.holderOf(DATA, claimed).isPresent(),
                given,
                "is or lies inside the folder of a table, volume or model");
    }

    private static void refuseIf(boolean refused, StoragePath path, String why) {
        if (refused) {
            throw refusal(path, why);
        }
    }

    private static Failure refusal(StoragePath path, String why) {
        return Failure.invalid("The location " + path + " " + why + ".");
    }
}
