package io.keydesk.change;

import io.keydesk.db.cache.CacheTags;
import io.keydesk.db.cache.PendingChange;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.Set;
import java.util.UUID;
import org.springframework.context.event.EventListener;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;

/**
 * Says for each event which cache entries it makes stale. It hears an event before any other listener does, so that none of them
 * reads a stale entry. {@code CacheEvictionTest} fails for an event that is not named here.
 */
@Component
class CacheEviction {
    /**
     * These events make nothing stale. A table's state is checked by its own version, and dropped objects and audit
     * rows are never cached.
     */
    static final Set<Class<? extends CatalogEvent>> HARMLESS = Set.of(
            CatalogEvent.DefinitionCreated.class,
            CatalogEvent.DefinitionChanged.class,
            CatalogEvent.ObjectsPurged.class,
            CatalogEvent.Audited.class);

    @Retention(RetentionPolicy.RUNTIME)
    @EventListener
    @Order(Ordered.HIGHEST_PRECEDENCE)
    private @interface FirstListener {}

    @FirstListener
    void on(CatalogEvent.ObjectCreated event) {
        markStale(event.id());
        if (event.parentId() != null) {
            markStale(CacheTags.childrenOf(event.parentId()));
        }
    }

    @FirstListener
    void on(CatalogEvent.ObjectChanged event) {
        markStale(event.id());
        markStale(CacheTags.childrenOf(event.formerParentId()));
        markStale(CacheTags.childrenOf(event.parentId()));
    }

    @FirstListener
    void on(CatalogEvent.ObjectsDropped event) {
        markStale(CacheTags.childrenOf(event.parentId()));
        // Each object has two tags: its own, and that of its children.
        if (2 * event.ids().size() > PendingChange.MAX_TAGS) {
            PendingChange.current().markEverythingStale();
            return;
        }
        for (UUID id : event.ids()) {
            markStale(id);
            markStale(CacheTags.childrenOf(id));
        }
    }

    /** A restore is rare and can bring back a whole catalog, so it evicts everything. */
    @FirstListener
    void on(CatalogEvent.ObjectsRestored event) {
        PendingChange.current().markEverythingStale();
    }

    @FirstListener
    void on(CatalogEvent.GrantsChanged event) {
        markStale(event.securableId());
    }

    @FirstListener
    void on(CatalogEvent.PoliciesChanged event) {
        markStale(event.securableId());
        markStale(CacheTags.POLICIES);
    }

    @FirstListener
    void on(CatalogEvent.Retagged event) {
        markStale(event.securableId());
    }

    /** Grants are cached by their objects, and the event does not say which objects those are. */
    @FirstListener
    void on(CatalogEvent.AllGrantsEnding event) {
        PendingChange.current().markEverythingStale();
    }

    @FirstListener
    void on(CatalogEvent.PrincipalChanged event) {
        markStale(event.id());
        if (event.isGroup()) {
            markStale(CacheTags.GROUP_NAMES);
        }
    }

    /** Cached grants carry the name of their holder, so any object's entry may be stale. */
    @FirstListener
    void on(CatalogEvent.PrincipalRenamed event) {
        PendingChange.current().markEverythingStale();
    }

    @FirstListener
    void on(CatalogEvent.MembershipsChanged event) {
        event.memberIds().forEach(CacheEviction::markStale);
    }

    @FirstListener
    void on(CatalogEvent.TokensRevoked event) {
        markStale(CacheTags.TOKENS);
    }

    @FirstListener
    void on(CatalogEvent.LocationsChanged event) {
        markStale(CacheTags.LOCATIONS);
    }

    @FirstListener
    void on(CatalogEvent.FolderGivenUp event) {
        markStale(CacheTags.FOLDER_GIVEN_UP);
    }

    private static void markStale(UUID tag) {
        PendingChange.current().markStale(tag);
    }
}
