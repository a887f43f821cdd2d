package io.keydesk.policy;

import io.keydesk.core.StoragePath;
import io.keydesk.table.state.DataFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The folder of a table that was dropped under a policy. Its files still hold what the policy hid. */
public record RestrictedFolder(long id, StoragePath folder, UUID tableId, Origin origin) {
    /**
     * The dropped table. It is stored as JSON.
     *
     * @param table its full name at the time
     */
    public record Origin(String table, @Nullable DataFormat format, List<HeldBy> policies, long droppedAtMillis) {}

    /** A policy that reached the table, and the object that it stands on. */
    public record HeldBy(UUID securableId, String name) {}
}
