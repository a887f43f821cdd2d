package io.keydesk.storage;

import io.keydesk.core.StoragePath;
import io.keydesk.core.TextFormats;
import io.keydesk.object.SecurableStore;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Component;

/**
 * Recognizes the folders that another catalog chose under a storage root. A catalog that has moved in keeps its root, and
 * its old tables lie there under the id that it had before. This server places nothing there, and deletes nothing there.
 */
@Component
public class ForeignStorage {
    private static final Set<String> CONTAINER_FOLDERS = Set.of("catalogs", "schemas");
    private static final Set<String> OBJECT_FOLDERS = Set.of("tables", "volumes", "models");

    private final SecurableStore securables;

    private final StoragePath sharedStorage;

    ForeignStorage(SecurableStore securables, ManagedStorage managedStorage) {
        this.sharedStorage = managedStorage.shared();
        this.securables = securables;
    }

    /**
     * Whether this is, or lies in, one of two kinds of folder. One is {@code __unitystorage/catalogs/ID/tables/NAME}, with an ID
     * that was never used here. The other is {@code __unitystorage/tables/ID}, which Unity Catalog makes under its
     * server-wide root, and this server only under its own default root.
     */
    public boolean contains(StoragePath folder) {
        List<String> segments = List.of(folder.prefix().split("/", -1));
        int managedIndex = segments.indexOf(StoragePath.MANAGED_FOLDER);
        if (managedIndex < 0 || managedIndex != segments.lastIndexOf(StoragePath.MANAGED_FOLDER)) {
            return false;
        }
        // The prefix ends in a slash, so the last step is empty.
        List<String> below = segments.subList(managedIndex + 1, segments.size() - 1);
        if (below.size() < 2 || !TextFormats.isUuid(below.get(1))) {
            return false;
        }
        if (OBJECT_FOLDERS.contains(below.get(0))) {
            return !sharedStorage.contains(folder);
        }
        return below.size() >= 4
                && CONTAINER_FOLDERS.contains(below.get(0))
                && OBJECT_FOLDERS.contains(below.get(2))
                && !securables.wasEverUsed(UUID.fromString(below.get(1)));
    }
}
