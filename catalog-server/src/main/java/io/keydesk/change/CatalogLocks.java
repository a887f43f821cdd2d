package io.keydesk.change;

import io.keydesk.db.ConnectionPool;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Keeps other changes out of a catalog while a {@linkplain LargeChanges large change} works in it. The lock is that of the catalog's own
 * row, so it holds across replicas.
 */
@Component
public class CatalogLocks {

    /** Rolls back a change whose catalog is locked, so that it can wait without the write lock. */
    static final class CatalogBusy extends RuntimeException {
        final UUID catalogId;

        CatalogBusy(UUID catalogId) {
            super("A large change has locked the catalog", null, false, false);
            this.catalogId = catalogId;
        }
    }

    private final JdbcClient sql;
    private final ConnectionPool pool;

    CatalogLocks(JdbcClient sql, ConnectionPool pool) {
        this.sql = sql;
        this.pool = pool;
    }

    /**
     * Locks the catalog for this thread's change of governance, and does nothing outside one. The gate calls it for each object that it
     * looks up, so a change that finds its objects through the gate has locked their catalogs.
     */
    public void enter(UUID catalogId) {
        Reach.ifAny().ifPresent(reach -> {
            // A change that reaches beyond catalogs needs no lock, since it sends every large change back to its start.
            if (!reach.isWithinCatalogs() || reach.lockedCatalogIds.contains(catalogId)) {
                return;
            }
            if (reach.isAheadOfLock()) {
                throw new Reach.NeedsWriteLock();
            }
            if (!lock(catalogId, " skip locked")) {
                throw new CatalogBusy(catalogId);
            }
            reach.lockedCatalogIds.add(catalogId);
        });
    }

    /** Waits for the lock, which a transaction may do only before it has the write lock. */
    void await(Reach reach, UUID catalogId) {
        lock(catalogId, "");
        reach.lockedCatalogIds.add(catalogId);
    }

    private boolean lock(UUID catalogId, String waiting) {
        // PostgreSQL's stronger lock would also hold up whoever adds a row that refers to the catalog.
        String strength = pool.postgres().isPresent() ? "for no key update" : "for update";
        return !sql.sql("select id from securable where id = ? " + strength + waiting)
                .param(catalogId)
                .query((row, number) -> number)
                .list()
                .isEmpty();
    }
}
