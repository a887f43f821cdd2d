package io.keydesk.storage;

import io.keydesk.core.StoragePath;
import io.keydesk.core.TextFormats;
import io.keydesk.object.Securable;
import io.keydesk.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Says where the server puts the folders that it chooses: those of managed objects, and those of filtered copies. */
@Component
public class ManagedStorage {
    /** This folder of managed storage has a folder for each table, and in that one for each copy and each lease. */
    public static final String FILTERED = "filtered";

    private final StoragePath shared;

    ManagedStorage(Settings settings) {
        this.shared = settings.storage().defaultRoot().resolve(StoragePath.MANAGED_FOLDER);
    }

    /** Returns the managed storage that all catalogs without a root of their own share. */
    public StoragePath shared() {
        return shared;
    }

    /** Returns the managed storage of the innermost container in the chain that has a storage root, or else the shared storage. */
    public StoragePath of(List<Securable> chain) {
        return chain.stream()
                .flatMap(level -> level.managedLocation().stream())
                .reduce(shared, (outer, inner) -> inner);
    }

    /** Returns the id of the table whose filtered copy the path would lie in. Nothing says that there is such a copy. */
    static Optional<UUID> tableOfCopyAt(StoragePath path) {
        return path.withAncestors().stream()
                .filter(folder -> folder.parent().literal().endsWith("/" + FILTERED) && folder.isInAManagedFolder())
                .map(folder -> StoragePath.lastPart(folder.literal()))
                .filter(TextFormats::isUuid)
                .map(UUID::fromString)
                .findFirst();
    }
}
