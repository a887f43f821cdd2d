package io.keydesk.authz;

import io.keydesk.change.ChangeSize;
import io.keydesk.change.UnitOfWork;
import io.keydesk.change.UnitsOfWork;
import io.keydesk.core.Address;
import io.keydesk.identity.Principal;
import io.keydesk.identity.PrincipalStore;
import io.keydesk.object.Securable;
import io.keydesk.request.RequestScope;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/**
 * Runs a change of names, owners, grants, users or locations under the write lock. A change must not call storage or
 * STS, because every other change would wait for it.
 */
@Component
public class Governance {
    private final UnitsOfWork unitsOfWork;
    private final Gate gate;
    private final PrincipalStore principals;

    Governance(UnitsOfWork unitsOfWork, Gate gate, PrincipalStore principals) {
        this.unitsOfWork = unitsOfWork;
        this.gate = gate;
        this.principals = principals;
    }

    public <R> R change(Caller caller, Operation operation, Address target, Function<Change, R> action) {
        return change(() -> gate.require(caller, operation, target), action);
    }

    /**
     * Authorizes a change and runs it.
     *
     * @param authorize runs twice: first so that a refused caller never takes the lock, then under the lock, where its
     *     answer cannot go stale
     * @param action must record an audit row, or nothing commits. It may run again: see {@link
     *     UnitsOfWork#underWriteLock}
     */
    public <R> R change(Supplier<Authorized> authorize, Function<Change, R> action) {
        return change(ChangeSize.ORDINARY, authorize, action);
    }

    /** Does the same for a change that is known to be small, or may be large. */
    public <R> R change(ChangeSize size, Supplier<Authorized> authorize, Function<Change, R> action) {
        return change(size, authorize.get(), authorize, action);
    }

    /** @param beforeLock what {@code authorize} has just returned, for a use case that checks more with it before the lock */
    public <R> R change(
            ChangeSize size, Authorized beforeLock, Supplier<Authorized> authorize, Function<Change, R> action) {
        // A request for a token has no caller before this point.
        RequestScope.ticket().signIn(beforeLock.caller().id());
        return unitsOfWork.change(
                beforeLock.caller().actor(),
                size,
                Securable.catalogOf(beforeLock.levels).orElse(null),
                work -> apply(beforeLock, authorize, action, work));
    }

    private <R> R apply(
            Authorized beforeLock, Supplier<Authorized> authorize, Function<Change, R> action, UnitOfWork work) {
        Caller caller = beforeLock.caller();
        if (principals.byId(caller.id()).filter(Principal::active).isEmpty()) {
            throw gate.refuse(caller, beforeLock.operation(), beforeLock.subject(), caller.name() + " is deactivated.");
        }
        Change change = new Change(authorize.get(), work);
        R result = action.apply(change);
        if (!change.isRecorded()) {
            throw new IllegalStateException(beforeLock.operation() + " wrote no audit row");
        }
        return result;
    }
}
