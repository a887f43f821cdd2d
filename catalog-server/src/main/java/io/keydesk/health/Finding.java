package io.keydesk.health;

import io.keydesk.core.Address;
import io.keydesk.core.Failure;
import io.keydesk.core.StoragePath;
import io.keydesk.tag.TagKey;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Something that is wrong with a table or with managed storage. It is stored as JSON.
 *
 * @param tableId null if the finding is about a folder that no object holds
 * @param table the table's full name, which is null when its id is
 * @param location where the problem lies, written for people to read
 * @param folder the folder that a repair may delete. It is null for all but orphans, and for an orphan that an earlier
 *     release stored, whose location is the folder's URL.
 */
public record Finding(
        Type type,
        @Nullable UUID tableId,
        @Nullable String table,
        String location,
        long bytes,
        String message,
        @Nullable StoragePath folder) {
    public Finding(
            Type type, @Nullable UUID tableId, @Nullable String table, String location, long bytes, String message) {
        this(type, tableId, table, location, bytes, message, null);
    }

    static Finding orphan(StoragePath folder, long bytes, String message) {
        return new Finding(Type.ORPHAN_STORAGE, null, null, folder.toString(), bytes, message, folder);
    }

    /** @param missing the tag, or null for a finding that is stored, whose readers may not be allowed to know it */
    static Finding untaggedCopy(UUID tableId, Address table, String column, @Nullable TagKey missing) {
        return new Finding(
                Type.UNTAGGED_COPY,
                tableId,
                table.toString(),
                table + "." + Failure.printable(column),
                0,
                "The column " + Failure.quote(column) + " is made from one with "
                        + (missing == null ? "a tag" : "the tag " + Failure.quote(missing.spelling()))
                        + ", and lacks that tag. Its lineage names the source.");
    }

    /** Returns the finding for a caller whom a policy restricts. The name of a file, or a reader's error, can hold a row's values. */
    Finding withoutValues() {
        return switch (type) {
            case MISSING_STORAGE, OPEN_STORAGE, NO_PRODUCT, UNTAGGED_COPY, BROKEN_POLICY -> this;
            default ->
                new Finding(
                        type,
                        tableId,
                        table,
                        String.valueOf(table),
                        0,
                        "The details are shown only to those whom no policy restricts on this table.");
        };
    }

    public StoragePath orphanFolder() {
        return folder != null ? folder : StoragePath.parse(location);
    }

    /** Says what is wrong. The names are stored, so they must not change. */
    public enum Type {
        /** No object holds this folder in managed storage. */
        ORPHAN_STORAGE,
        /** The table's folder holds no file at all. */
        MISSING_STORAGE,
        /** Data files that the table needs are gone. */
        MISSING_FILES,
        /** The storage could not be read, so nothing is known about it. */
        UNREACHABLE_STORAGE,
        /** The table's own metadata cannot be read, or its columns differ from the catalog's. */
        BAD_METADATA,
        /** The folder holds files that no version of the table names. */
        UNCOMMITTED_FILES,
        /** The folder holds commits that did not come through this catalog. */
        FORKED,
        /** The folder can be read without a key, so grants do not protect the table. */
        OPEN_STORAGE,
        /** The table's catalog has data products, and none claims its schema. */
        NO_PRODUCT,
        /** The Delta table is set to be served to Iceberg's clients, and some or all of them are refused. */
        NOT_CONVERTIBLE,
        /** Lineage derives one of the table's columns from a tagged one, and it lacks the tag. */
        UNTAGGED_COPY,
        /** A row filter or a column mask no longer suits the table, or a filtered copy cannot be built. */
        BROKEN_POLICY
    }
}
