package io.keydesk.object;

import io.keydesk.core.StoragePath;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fields that belong to one kind of object, such as a volume's folder or a function's body. All objects share one
 * table and one record, {@link Securable}, and this is the part that differs.
 *
 * <p>Each capability has its own record for them, and announces it with a {@link DetailsType}. The methods here are all
 * that the rest of the server asks of an object whose kind it does not know. Their defaults suit an object without
 * files.
 *
 * <p>The record is stored as JSON, so the names of its components are part of the stored format and must not change. A
 * new component is null, false or zero in the rows that were written before it.
 */
public interface Details {
    /** Details implement this if they hold a comment by which search finds the object. */
    interface Commented {
        /** Returns the comment, or null if there is none. */
        @Nullable
        String comment();
    }

    /** Returns the folder of the object's own files, or null for an object that has none. */
    default @Nullable StoragePath location() {
        return null;
    }

    /** Returns the object's folder, then any that it has moved from. */
    default List<StoragePath> folders() {
        return Stream.ofNullable(location()).toList();
    }

    /** Tells whether clients read the object's files with a key. A view may have a folder and still no data. */
    default boolean holdsData() {
        return location() != null;
    }

    /** Tells whether these are the details of a filtered copy, which a restricted caller is shown in the place of a table's own. */
    default boolean showsCopy() {
        return false;
    }

    /** Tells whether a client named the object's folder, so that the server did not choose it. */
    default boolean placedByClient() {
        return false;
    }

    /** Tells whether clients find the object's files by listing its folder, and not through a log or manifests that name them. */
    default boolean isReadByListing() {
        return true;
    }

    /** Returns the id of another object that this one cannot work without, or null if there is none. */
    default @Nullable UUID dependsOn() {
        return null;
    }

    /**
     * Returns the UUID that the object's own metadata files give it, or null if they give none. No two live objects may
     * share one.
     */
    default @Nullable UUID formatId() {
        return null;
    }

    /**
     * Returns the fields that decide what the object's keys reach, for its audit rows. Comments and properties stay out
     * of those.
     */
    default Map<String, String> auditedFields() {
        StoragePath location = location();
        return location == null ? Map.of() : Map.of("url", location.toString());
    }

    /**
     * Returns what remains after a purge: where the object was, and nothing that users wrote. Details that hold a
     * comment or other text of users must override this.
     */
    default Details emptied() {
        return this;
    }
}
