package io.keydesk.authz;

import io.keydesk.change.Actor;
import io.keydesk.change.AuditEvent;
import io.keydesk.change.CatalogEvent;
import io.keydesk.change.UnitOfWork;
import io.keydesk.object.Securable;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * A change is a unit of work of governance that a caller was authorized for. It must record an audit row, or
 * nothing commits.
 */
public final class Change implements UnitOfWork {
    /** A token is checked when a request arrives, so no change that is under way depends on these. */
    private static final Set<Operation> OF_TOKENS = Set.of(Operation.ISSUE_TOKEN, Operation.REVOKE_TOKEN);

    /** These are authorized above all catalogs, but leave every existing object and grant as it is. */
    private static final Set<Operation> ALTER_NO_OBJECT =
            Set.of(Operation.CREATE_CATALOG, Operation.WITHDRAW_ACCESS_REQUEST);

    private final Authorized authorized;
    private final UnitOfWork work;
    private boolean recorded;

    Change(Authorized authorized, UnitOfWork work) {
        this.authorized = authorized;
        this.work = work;
        if (entersCatalogsUnseen()) {
            work.reachBeyondCatalogs();
        }
    }

    /** A change that is authorized above all catalogs, as a hand-over is, may alter objects without the gate's locking their catalogs. */
    private boolean entersCatalogsUnseen() {
        Operation operation = authorized.operation();
        return Securable.catalogOf(authorized.levels).isEmpty()
                && !ALTER_NO_OBJECT.contains(operation)
                && !OF_TOKENS.contains(operation);
    }

    /** Returns the answer that the gate gave inside the transaction, where it cannot go stale. */
    public Authorized authorized() {
        return authorized;
    }

    public Caller caller() {
        return authorized.caller();
    }

    /** Adds an audit row about the authorized target. */
    public void record(Map<String, ?> details) {
        record(authorized.subject(), details);
    }

    /** Adds an audit row about another object, such as the one that the change has just created. */
    public void record(AuditEvent.Subject subject, Map<String, ?> details) {
        audit(authorized.operation(), subject, details);
    }

    @Override
    public Actor actor() {
        return work.actor();
    }

    @Override
    public Instant now() {
        return work.now();
    }

    @Override
    public void emit(CatalogEvent event) {
        if (event instanceof CatalogEvent.Audited audited) {
            recorded = true;
            if (concernsEveryCatalog(audited.event())) {
                reachBeyondCatalogs();
            }
        }
        work.emit(event);
    }

    /** Each thing that a change alters is the subject of an audit row, so those rows tell how far it reaches. */
    private boolean concernsEveryCatalog(AuditEvent event) {
        AuditEvent.Subject subject = event.subject();
        boolean isInCatalog = subject != null && subject.address().kind().isInCatalog();
        return !isInCatalog && !OF_TOKENS.contains(authorized.operation());
    }

    @Override
    public void reachBeyondCatalogs() {
        work.reachBeyondCatalogs();
    }

    @Override
    public void collidesWith(Predicate<Set<UUID>> check) {
        work.collidesWith(check);
    }

    boolean isRecorded() {
        return recorded;
    }
}
