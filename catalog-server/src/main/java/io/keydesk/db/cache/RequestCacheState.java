package io.keydesk.db.cache;

import io.keydesk.request.RequestScope;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Holds what the cache knows about the current request. */
final class RequestCacheState implements RequestScope.Attribute {
    /** This is true once {@link CacheValidator} has brought the cache up to date after the request arrived. */
    boolean validated;

    /** The validation statement read these versions of tables. The keys are the tables' ids. */
    Map<UUID, Long> confirmedVersions = Map.of();

    /** The change of governance that the request is making, or null if it is making none. */
    @Nullable
    PendingChange change;

    static RequestCacheState current() {
        return RequestScope.attribute(RequestCacheState.class, RequestCacheState::new);
    }
}
