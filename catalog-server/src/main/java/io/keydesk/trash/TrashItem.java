package io.keydesk.trash;

import io.keydesk.core.DropId;
import io.keydesk.core.Kind;
import io.keydesk.core.Stamp;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One drop in the trash: an object, and all that was dropped with it.
 *
 * @param id the id of the object that the drop named
 * @param catalogId the id of the catalog that the object is, or lay in
 * @param objects how many objects the drop took
 * @param wasEmpty whether a reconciliation dropped it because its files were missing
 * @param filesKept whether the drop asked to keep its files, so that its purge deletes none
 * @param purging whether its purge has begun; some of its files may be gone, so it cannot be restored
 * @param failures how many attempts to purge it have failed
 * @param failure why the last attempt to purge it failed, or null if none has
 */
public record TrashItem(
        UUID id,
        UUID catalogId,
        Kind kind,
        String fullName,
        int objects,
        Stamp dropped,
        Instant purgeAfter,
        boolean wasEmpty,
        boolean filesKept,
        boolean purging,
        int failures,
        @Nullable String failure) {
    public DropId dropId() {
        return new DropId(dropped.at());
    }
}
