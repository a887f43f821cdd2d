package io.keydesk.trash;

import io.keydesk.core.Kind;
import io.keydesk.core.Stamp;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The stored form of a {@link TrashItem}. */
@Entity
@jakarta.persistence.Table(name = "trash")
class TrashRow {
    @Id
    UUID id;

    UUID catalogId;
    UUID parentId;
    String kind;
    String fullName;
    int objects;
    String droppedBy;
    Instant droppedAt;
    Instant purgeAfter;
    boolean wasEmpty;
    boolean filesKept;
    boolean purging;

    /** The sweeper next tries to purge the drop at this time. A request to purge makes it earlier, and a failure later. */
    Instant dueAt;

    int failures;

    @Nullable
    String failure;

    TrashItem toItem() {
        return new TrashItem(
                id,
                catalogId,
                Kind.valueOf(kind),
                fullName,
                objects,
                new Stamp(droppedBy, droppedAt),
                purgeAfter,
                wasEmpty,
                filesKept,
                purging,
                failures,
                failure);
    }
}
