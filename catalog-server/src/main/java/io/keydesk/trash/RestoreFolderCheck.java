package io.keydesk.trash;

import static java.util.Objects.requireNonNull;

import io.keydesk.authz.Caller;
import io.keydesk.authz.Change;
import io.keydesk.authz.Operation;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.StoragePath;
import io.keydesk.db.cache.CacheTags;
import io.keydesk.object.DroppedObjects;
import io.keydesk.object.Securable;
import io.keydesk.storage.DroppedFolders;
import io.keydesk.storage.FolderClaimStore;
import io.keydesk.storage.FolderIndex;
import io.keydesk.storage.LiveKeyRegister;
import io.keydesk.storage.LocationRules;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/**
 * Checks that a restore can take back the folders that its drop released. A drop can have thousands, so it asks
 * about many folders in each statement.
 */
@Component
class RestoreFolderCheck {
    private final DroppedObjects dropped;
    private final LocationRules locations;
    private final LiveKeyRegister keys;
    private final FolderClaimStore claims;
    private final DroppedFolders droppedFolders;

    RestoreFolderCheck(
            DroppedObjects dropped,
            LocationRules locations,
            LiveKeyRegister keys,
            FolderClaimStore claims,
            DroppedFolders droppedFolders) {
        this.dropped = dropped;
        this.locations = locations;
        this.keys = keys;
        this.claims = claims;
        this.droppedFolders = droppedFolders;
    }

    /**
     * Refuses the restore if one of its folders is taken. Call it while the objects are still dropped.
     *
     * @return the id of the object that is to get back each folder
     */
    Map<StoragePath, UUID> checkFolders(Change change, TrashItem item) {
        Map<StoragePath, UUID> objectByFolder = new LinkedHashMap<>();
        List<DroppedFolders.Claim> releasedClaims = droppedFolders.releasedClaims(item.dropId());
        // All catalogs share the folders, so another's object may take or leave one while a large restore works.
        FolderIndex<DroppedFolders.Claim> wanted = new FolderIndex<>(releasedClaims, DroppedFolders.Claim::path);
        change.collidesWith(changedIds -> changedIds.contains(CacheTags.FOLDER_GIVEN_UP)
                || claims.foldersOfAny(changedIds).stream()
                        .anyMatch(folder -> !wanted.overlapping(folder).isEmpty()));
        for (DroppedFolders.Claim released : releasedClaims) {
            if (released.isStorageRoot()) {
                checkOrRefuse(
                        item,
                        released.securableId(),
                        () -> locations.checkStorageRoot(
                                object(released.securableId()), released.path().parent()));
            } else {
                objectByFolder.put(released.path(), released.securableId());
            }
        }
        List<FolderClaimStore.Claim> overlapping = claims.overlapping(List.copyOf(objectByFolder.keySet()));
        for (StoragePath folder : locations.contested(objectByFolder.keySet(), overlapping)) {
            checkOrRefuse(item, requireNonNull(objectByFolder.get(folder)), () -> locations.checkFree(folder));
        }
        if (!change.authorized().permits(Operation.ADMINISTER)) {
            requirePlacementOfReusedFolders(change.caller(), item, objectByFolder, overlapping);
        }

        return objectByFolder;
    }

    /**
     * Refuses the restore if a live key would open one of its folders to someone without a grant. Call it once the
     * objects have their grants again, since those decide whose keys are harmless.
     */
    void checkKeys(Caller caller, TrashItem item, Map<StoragePath, UUID> objectByFolder) {
        try {
            keys.checkMayGive(caller, objectByFolder);
        } catch (Failure taken) {
            throw TrashService.cannotRestore(item, "a folder is not free yet. " + taken.getMessage());
        }
    }

    /**
     * Keeps the caller from reading what another object wrote into a folder after the drop. To get such a folder back,
     * the caller needs the right to place a new object there.
     */
    private void requirePlacementOfReusedFolders(
            Caller caller,
            TrashItem item,
            Map<StoragePath, UUID> objectByFolder,
            List<FolderClaimStore.Claim> overlapping) {
        List<FolderClaimStore.Claim> releasedByOthers = overlapping.stream()
                .filter(claim -> claim.purpose() == FolderClaimStore.Purpose.RELEASED
                        && !claim.securableId().equals(objectByFolder.get(claim.path())))
                .toList();
        Set<UUID> droppedLater = dropped.droppedAfter(
                releasedByOthers.stream()
                        .map(FolderClaimStore.Claim::securableId)
                        .collect(Collectors.toSet()),
                item.dropId());
        FolderIndex<FolderClaimStore.Claim> usedSince = new FolderIndex<>(
                releasedByOthers.stream()
                        .filter(claim -> droppedLater.contains(claim.securableId()))
                        .toList(),
                FolderClaimStore.Claim::path);
        objectByFolder.forEach((folder, id) -> {
            if (!usedSince.overlapping(folder).isEmpty()) {
                Operation placement =
                        object(id).kind().nameSpace() == Kind.TABLE ? Operation.PLACE_TABLE : Operation.PLACE_VOLUME;
                locations.require(caller, placement, folder);
            }
        });
    }

    private void checkOrRefuse(TrashItem item, UUID objectId, Runnable freeCheck) {
        try {
            freeCheck.run();
        } catch (Failure taken) {
            throw TrashService.cannotRestore(
                    item, "the folder of " + object(objectId).name() + " is no longer free. " + taken.getMessage());
        }
    }

    private Securable object(UUID id) {
        return dropped.object(id).orElseThrow();
    }
}
