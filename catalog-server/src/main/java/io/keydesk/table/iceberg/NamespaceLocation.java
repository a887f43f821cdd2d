package io.keydesk.table.iceberg;

import com.google.common.base.Splitter;
import io.keydesk.authz.Authorized;
import io.keydesk.core.StoragePath;
import io.keydesk.core.TextFormats;
import io.keydesk.storage.ManagedStorage;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Trino creates a table in one transaction only if it can name the folder, which it puts below its namespace's {@code location}.
 * So every namespace reports one, and a create below it counts as leaving the choice of the folder to the server.
 */
@Component
class NamespaceLocation {
    private static final String PROPERTY = "location";

    private final ManagedStorage managedStorage;

    NamespaceLocation(ManagedStorage managedStorage) {
        this.managedStorage = managedStorage;
    }

    /** A location that a client has set is kept, unless it was copied from the report of another namespace or another server. */
    Map<String, String> addTo(Map<String, String> properties, Authorized schema) {
        Map<String, String> all = new LinkedHashMap<>(properties);
        if (!all.containsKey(PROPERTY) || all.get(PROPERTY).contains("/" + StoragePath.MANAGED_FOLDER + "/")) {
            all.put(PROPERTY, tablesFolder(schema).literal());
        }
        return all;
    }

    /** Returns the location that a create asks for, or empty if the server is to choose. */
    Optional<String> chosenByClient(Authorized schema, @Nullable String requested) {
        return Optional.ofNullable(requested).filter(location -> !leavesTheChoice(schema, location));
    }

    /** A folder that is named by an id is one that the server has chosen before, for a staged create. */
    private boolean leavesTheChoice(Authorized schema, String location) {
        String start = tablesFolder(schema).literal() + "/";
        return location.startsWith(start)
                && !TextFormats.isUuid(Splitter.on('/')
                        .splitToList(location.substring(start.length()))
                        .get(0));
    }

    private StoragePath tablesFolder(Authorized schema) {
        return managedStorage.of(schema.chain()).resolve("tables");
    }
}
