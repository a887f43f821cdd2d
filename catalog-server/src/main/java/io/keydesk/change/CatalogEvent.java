package io.keydesk.change;

import io.keydesk.core.Address;
import io.keydesk.core.DropId;
import io.keydesk.core.Stamp;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells the rest of the server what a {@link UnitOfWork} is changing, so that the code that makes a change need not
 * know which features exist.
 *
 * <p>A package that keeps rows about objects or principals listens with Spring's {@code @EventListener}. Listeners run
 * at once, on the same thread and inside the transaction. So their rows commit or roll back with the change, and a
 * listener that throws undoes it. A change may be rolled back and run again, so a listener must have no effect outside
 * the database before the commit.
 *
 * <p>A listener should take what it needs from the event. Some events are emitted just before their rows are written,
 * and a write through JPA may not have been flushed yet.
 *
 * <p>A new event must also be named in {@link CacheEviction}, which says what it makes stale.
 */
public sealed interface CatalogEvent {
    /**
     * The text that users wrote to describe an object. Events carry it so that search can index it.
     *
     * @param comment null if the object has none
     * @param columnNames null for a kind of object that has no columns
     */
    record Description(@Nullable String comment, @Nullable List<String> columnNames) {}

    /**
     * An object of any kind was created.
     *
     * @param parentId null for the metastore
     * @param description empty if the object's own row holds none. A table's description comes with
     *     {@link DefinitionCreated}
     */
    record ObjectCreated(UUID id, @Nullable UUID parentId, Optional<Description> description) implements CatalogEvent {}

    /** An object was edited, renamed, moved or given another owner. The two parents differ only after a move. */
    record ObjectChanged(UUID id, UUID formerParentId, UUID parentId, Optional<Description> description)
            implements CatalogEvent {}

    /**
     * A table or a view has got its first columns and comment, which are stored apart from the object's own row.
     *
     * @param sourceIds the tables that the definition reads, if it is a view's, and otherwise empty
     */
    record DefinitionCreated(UUID id, Description description, List<UUID> sourceIds, Instant at)
            implements CatalogEvent {}

    /** The columns or the comment of a table or a view have changed. */
    record DefinitionChanged(UUID id, Description description) implements CatalogEvent {}

    /**
     * An object was dropped with all that it held. It can still be restored, so listeners keep their rows until
     * {@link ObjectsPurged}.
     *
     * @param address the full name of the object that the drop named
     * @param chain the ids of the metastore and of each level down to that object
     * @param ids that object's id and those of all that it held
     * @param keepsFiles whether the drop asked that no purge delete the object's files
     */
    record ObjectsDropped(Address address, List<UUID> chain, List<UUID> ids, Stamp stamp, boolean keepsFiles)
            implements CatalogEvent {
        /** Returns the id of the object that the drop named. */
        public UUID topId() {
            return chain.get(chain.size() - 1);
        }

        /** Returns the id of that object's parent, which stays live. */
        public UUID parentId() {
            return chain.get(chain.size() - 2);
        }
    }

    /**
     * The objects of one drop are live again.
     *
     * @param topId the object that the drop named
     * @param containerIds those of the ids that are catalogs or schemas
     */
    record ObjectsRestored(DropId drop, UUID topId, List<UUID> ids, List<UUID> containerIds, Instant at)
            implements CatalogEvent {}

    /**
     * The objects of one drop are gone for good. A listener deletes every row that it has about them.
     *
     * @param topId the object that the drop named
     */
    record ObjectsPurged(UUID topId, List<UUID> ids) implements CatalogEvent {}

    /** A privilege on the object was granted or revoked. */
    record GrantsChanged(UUID securableId) implements CatalogEvent {}

    /** A row filter or a column mask on the object is about to be set or deleted. */
    record PoliciesChanged(UUID securableId) implements CatalogEvent {}

    /** A tag on the object, or on one of its columns, is about to be set or removed. */
    record Retagged(UUID securableId) implements CatalogEvent {}

    /** All grants of a principal are about to end. They are still in force, so a listener can find what the principal owns. */
    record AllGrantsEnding(UUID principalId) implements CatalogEvent {}

    /** A user, group or service was created, edited or deleted. */
    record PrincipalChanged(UUID id, boolean isGroup) implements CatalogEvent {}

    /** A principal has got another name. A {@link PrincipalChanged} follows. */
    record PrincipalRenamed(UUID id) implements CatalogEvent {}

    /** These principals have joined or left groups. */
    record MembershipsChanged(Collection<UUID> memberIds) implements CatalogEvent {}

    /** One or more of the tokens that this server issued were revoked. */
    record TokensRevoked() implements CatalogEvent {}

    /** An external location has taken a folder or left one. */
    record LocationsChanged() implements CatalogEvent {}

    /** An object is losing its claim to a folder without a trace, although keys or rules for that folder may live on. */
    record FolderGivenUp() implements CatalogEvent {}

    /** The change asks for a row in the audit trail, which commits with it or not at all. */
    record Audited(AuditEvent event) implements CatalogEvent {}
}
