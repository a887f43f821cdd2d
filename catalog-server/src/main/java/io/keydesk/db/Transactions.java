package io.keydesk.db;

import static java.util.Objects.requireNonNull;

import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import jakarta.persistence.EntityManager;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs transactions, and tells a rollback from a commit whose outcome the database left unknown. */
@Component
public class Transactions {
    private final EntityManager entities;
    private final TransactionTemplate transaction;

    Transactions(EntityManager entities, PlatformTransactionManager transactions) {
        this.entities = entities;
        this.transaction = new TransactionTemplate(transactions);
    }

    /**
     * Tells whether a transaction that ended with this exception may have committed all the same. Any other was rolled
     * back.
     */
    public static boolean mayHaveCommitted(RuntimeException thrown) {
        return thrown instanceof Failure failure && failure.code() == ErrorCode.COMMIT_STATE_UNKNOWN;
    }

    /** Returns the failure of a transaction that may have committed. */
    public static Failure stateUnknown(Throwable cause) {
        return new Failure(
                ErrorCode.COMMIT_STATE_UNKNOWN,
                "The database did not confirm the change, so its state is unknown. Read the object before you try again.",
                cause);
    }

    /**
     * Runs the work, which must not return null, in one transaction. Its writes are flushed before the commit, so that
     * a refused write counts as a rollback. A failure of the commit itself becomes
     * {@link ErrorCode#COMMIT_STATE_UNKNOWN}.
     */
    public <R> R run(Supplier<R> work) {
        AtomicBoolean committing = new AtomicBoolean();
        try {
            return requireNonNull(transaction.execute(status -> {
                R result = work.get();
                entities.flush();
                DeferredRows.writeAll();
                committing.set(true);
                return result;
            }));
        } catch (RuntimeException e) {
            if (committing.get()) {
                throw stateUnknown(e);
            }
            throw e;
        }
    }
}
