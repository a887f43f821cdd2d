package io.keydesk.change;

import io.keydesk.core.AuditAction;
import io.keydesk.core.Stamp;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * One open transaction. A method that writes takes it as its first parameter, and emits an event for what it wrote.
 * {@link UnitsOfWork} opens one.
 */
public interface UnitOfWork {
    Actor actor();

    /** Returns the time of the change. No two changes of governance have the same time. */
    Instant now();

    /** Runs every listener of the event at once, inside the transaction. If one of them throws, nothing commits. */
    void emit(CatalogEvent event);

    /** Says that a change of governance alters something outside catalogs, such as a group, on which any other change may depend. */
    void reachBeyondCatalogs();

    /**
     * Adds a check for a {@linkplain ChangeSize#LARGE large} change. Under the write lock, the check is given the ids of the objects that
     * have changed in other catalogs since this change began. If it returns true, this change is rolled back and runs again.
     */
    void collidesWith(Predicate<Set<UUID>> check);

    default Stamp stamp() {
        return new Stamp(actor().name(), now());
    }

    /** Adds an audit row about an object, which commits with the change or not at all. */
    default void audit(AuditAction action, AuditEvent.Subject subject, Map<String, ?> details) {
        audit(actor().allowed(now(), action, subject, details));
    }

    default void audit(AuditEvent event) {
        emit(new CatalogEvent.Audited(event));
    }
}
