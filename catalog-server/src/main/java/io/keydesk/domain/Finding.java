package io.keydesk.domain;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Something that is wrong with a table or with managed storage. It is stored as JSON.
 *
 * @param tableId null, like its name, for a folder that no object holds
 */
public record Finding(
        Type type, @Nullable UUID tableId, @Nullable String table, String location, long bytes, String message) {
    public enum Type {
        ORPHAN_STORAGE,
        MISSING_STORAGE,
        UNREACHABLE_STORAGE,
        BAD_METADATA,
        UNCOMMITTED_FILES,
        FORKED,
        OPEN_STORAGE,
        NO_PRODUCT
    }
}
