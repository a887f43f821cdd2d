package io.keydesk.storage;

import io.keydesk.authz.Caller;
import io.keydesk.core.StoragePath;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Keeps closed the folders of tables that were dropped under a policy, and those of filtered copies. The capability {@code
 * policy} implements it.
 */
public interface FolderGuard {
    /** Returns why there can be no key for this path, or empty if nothing is in the way. */
    Optional<String> obstacleToKey(StoragePath path);

    /** Refuses to give these folders to objects, which the transaction has already made or restored. */
    void checkMayGive(Caller caller, Map<StoragePath, UUID> objectByFolder);

    /** Tells whether the path is, or lies inside, the folder of a table that was dropped under a policy. */
    boolean isClosed(StoragePath path);
}
