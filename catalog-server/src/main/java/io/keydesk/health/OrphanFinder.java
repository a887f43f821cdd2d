package io.keydesk.health;

import io.keydesk.core.Failure;
import io.keydesk.core.StoragePath;
import io.keydesk.core.TextFormats;
import io.keydesk.object.DroppedObjects;
import io.keydesk.object.Securable;
import io.keydesk.storage.FolderClaimStore;
import io.keydesk.storage.FolderOpener;
import io.keydesk.storage.ManagedStorage;
import io.keydesk.storage.files.StoredFolder;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Finds orphans: the folders in managed storage that no folder claim in the whole metastore overlaps. */
@Component
class OrphanFinder {
    /** At the top of managed storage, these folders hold one folder for each object. */
    private static final Set<String> OBJECT_GROUPS = Set.of("tables", "volumes", "models");

    /**
     * In shared storage, the first two hold the prefixes of catalogs and schemas whose root is the default one. Filtered copies have a
     * cleaner of their own.
     */
    private static final Set<String> PASSED_OVER = Set.of("catalogs", "schemas", ManagedStorage.FILTERED);

    private final FolderOpener folders;
    private final FolderClaimStore claims;
    private final DroppedObjects dropped;

    OrphanFinder(FolderOpener folders, FolderClaimStore claims, DroppedObjects dropped) {
        this.folders = folders;
        this.claims = claims;
        this.dropped = dropped;
    }

    /**
     * Reports each orphan in this storage, or that the storage could not be searched. A folder is claimed before its
     * first file is written, so one that is listed and then found unclaimed is not a table that is being created.
     */
    void findIn(StoragePath storage, Consumer<Finding> report) {
        try {
            search(storage, true, report);
        } catch (IOException | Failure e) {
            report.accept(new Finding(
                    Finding.Type.UNREACHABLE_STORAGE,
                    null,
                    null,
                    storage.toString(),
                    0,
                    "Managed storage could not be searched: " + Failure.quote(String.valueOf(e.getMessage())) + "."));
        }
    }

    private void search(StoragePath folder, boolean isTopLevel, Consumer<Finding> report) throws IOException {
        for (String name : folders.open(folder, false).subfolders()) {
            StoragePath child = child(folder, name).orElse(null);
            if (child == null || (isTopLevel && PASSED_OVER.contains(name)) || isHeld(child)) {
                continue;
            }
            if ((isTopLevel && OBJECT_GROUPS.contains(name))
                    || claims.anyWithin(FolderClaimStore.Purpose.DATA, child)) {
                search(child, false, report);
            } else {
                StoredFolder.Usage usage = folders.open(child, false).usage();
                if (usage.files() > 0) {
                    report.accept(Finding.orphan(
                            child,
                            usage.bytes(),
                            "No table, volume or model holds this folder of " + usage.files()
                                    + " file(s), last written at " + usage.newest() + "."));
                }
            }
        }
    }

    /**
     * Returns whether an object holds the folder, perhaps under another spelling of its path. That happens when the
     * warehouse was moved and a link was left behind, so the object is also looked up by the folder's name, which is
     * its id.
     */
    boolean isHeld(StoragePath folder) {
        return Stream.concat(Stream.of(folder), objectNamedBy(folder).flatMap(object -> object.folders().stream()))
                .anyMatch(path ->
                        claims.holderOf(FolderClaimStore.Purpose.DATA, path).isPresent());
    }

    /** Returns whether the folder lies in storage that this catalog or schema, or a schema in it, shares with no other. */
    boolean isInStorageOf(Securable container, StoragePath folder) {
        return folder.withAncestors().stream()
                .flatMap(this::objectNamedBy)
                .filter(holder ->
                        holder.id().equals(container.id()) || container.id().equals(holder.parentId()))
                .flatMap(holder -> ownStorage(holder).stream())
                .anyMatch(storage -> storage.contains(folder));
    }

    /** Returns the managed storage that a catalog or schema shares with no other, under its root and its earlier roots. */
    List<StoragePath> ownStorage(Securable container) {
        return Stream.concat(
                        container.managedLocation().stream(),
                        claims.storageRootsOf(container.id()).stream().map(container::managedLocationUnder))
                .distinct()
                .toList();
    }

    /** Returns the object, live or dropped, whose id is the folder's name, if there is one. */
    private Stream<Securable> objectNamedBy(StoragePath folder) {
        return Stream.of(folder.parent().pathTo(folder))
                .filter(TextFormats::isUuid)
                .flatMap(id -> dropped.object(UUID.fromString(id)).stream());
    }

    /** Returns a subfolder's path, or nothing if it has a name that no key could be limited to. */
    private static Optional<StoragePath> child(StoragePath folder, String name) {
        try {
            return Optional.of(folder.resolve(name)).filter(child -> !child.equals(folder));
        } catch (Failure unusable) {
            return Optional.empty();
        }
    }
}
