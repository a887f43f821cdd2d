package io.keydesk.access;

import io.keydesk.domain.Address;
import io.keydesk.store.Freshness;
import io.keydesk.store.Metastore;
import io.keydesk.store.Securables;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The span of one request, in which it may read from the cache. */
@Component
public class Visits {
    private final Freshness freshness;
    private final Securables securables;
    private final UUID rootId;

    Visits(Freshness freshness, Securables securables, Metastore metastore) {
        this.freshness = freshness;
        this.securables = securables;
        this.rootId = metastore.root().id();
    }

    /** @param table the one that the request will probably read, which saves it a statement */
    public void begin(@Nullable Address table) {
        freshness.confirm(table == null ? null : securables.guess(rootId, table).orElse(null));
    }

    public void end() {
        freshness.forget();
    }
}
