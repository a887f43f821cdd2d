package io.keydesk.object;

import static java.util.Objects.requireNonNull;

import io.keydesk.core.Address;
import io.keydesk.core.Kind;
import io.keydesk.core.Name;
import io.keydesk.core.Stamp;
import io.keydesk.core.StoragePath;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One object of any kind. It knows its parent and its own name but never its full name, so a rename or a move changes
 * one row.
 *
 * @param parentId null for the metastore
 */
public record Securable(
        UUID id, @Nullable UUID parentId, Kind kind, Name name, Details details, Stamp created, Stamp updated) {
    public <D extends Details> D details(Class<D> type) {
        return type.cast(details);
    }

    /** Returns the folder of the object's own files, and fails for an object that has none. */
    public StoragePath folder() {
        return requireNonNull(details.location());
    }

    /** Returns the object's folder, then any that it has moved from. */
    public List<StoragePath> folders() {
        return details.folders();
    }

    /**
     * Returns where a catalog or schema keeps its managed objects. It is empty unless the object has a storage root of
     * its own.
     */
    public Optional<StoragePath> managedLocation() {
        return details instanceof ContainerDetails container && container.storageRoot() != null
                ? Optional.of(managedLocationUnder(container.storageRoot()))
                : Optional.empty();
    }

    public StoragePath managedLocationUnder(StoragePath root) {
        return root.resolve(StoragePath.MANAGED_FOLDER, kind + "s", id.toString());
    }

    public Securable with(Details newDetails, Stamp stamp) {
        return new Securable(id, parentId, kind, name, newDetails, created, stamp);
    }

    /** Returns the id of the catalog in a chain, or empty if the chain leads to the metastore, a credential or an external location. */
    public static Optional<UUID> catalogOf(List<Securable> chain) {
        return chain.size() > 1 && chain.get(1).kind() == Kind.CATALOG
                ? Optional.of(chain.get(1).id())
                : Optional.empty();
    }

    /** Returns the full name of the last object of a chain, which is the metastore and each level down to that object. */
    public static Address addressOf(List<Securable> chain) {
        Name[] parts = new Name[chain.size() - 1];
        Arrays.setAll(parts, level -> chain.get(level + 1).name());
        return new Address(chain.get(parts.length).kind(), List.of(parts));
    }
}
