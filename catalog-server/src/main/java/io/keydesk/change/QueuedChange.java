package io.keydesk.change;

import static java.util.Objects.requireNonNull;

import io.keydesk.core.Failure;
import io.keydesk.db.cache.PendingChange;
import io.keydesk.request.AdmissionTicket;
import io.keydesk.request.RequestScope;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One attempt at a change. Its request makes it and waits for its outcome, and whichever thread holds the write lock runs it. */
final class QueuedChange<R> {
    final AdmissionTicket ticket = RequestScope.ticket();

    /** Tells whether the change may share a transaction with others. */
    final boolean mayShare;

    /** This is the error that ended the transaction, if one did and the change ran on its own request's thread. */
    @Nullable
    RuntimeException rolledBackBy;

    private final RequestScope scope = RequestScope.current();
    private final Function<Instant, R> change;
    private final CompletableFuture<Boolean> committed = new CompletableFuture<>();
    private @Nullable R result;
    private @Nullable RuntimeException failure;

    QueuedChange(Function<Instant, R> change, boolean mayShare) {
        this.change = change;
        this.mayShare = mayShare;
    }

    /** Runs the change in this thread's transaction, on behalf of its own request. */
    void run(Instant now, PendingChange pending) {
        result = scope.call(() -> pending.runAsPart(() -> change.apply(now)));
    }

    /** Makes the change a part of another's transaction. It fails the change instead, and returns false, if its client has gone. */
    boolean joinAnother() {
        try {
            ticket.dropIfClientHasGone();
            ticket.setRunsAgainIfRefused(true);
            return true;
        } catch (Failure clientHasGone) {
            fail(clientHasGone);
            return false;
        }
    }

    void succeed() {
        ticket.mustFinish();
        end(true);
    }

    void fail(RuntimeException cause) {
        failure = cause;
        end(false);
    }

    /** Has the request try again by itself, unless the change has an outcome already. */
    void sendBack() {
        end(false);
    }

    private void end(boolean hasCommitted) {
        if (!committed.isDone()) {
            ticket.setRunsAgainIfRefused(false);
            committed.complete(hasCommitted);
            ticket.wake();
        }
    }

    /** Returns the change's result or throws its failure. It returns empty if the change was rolled back together with others. */
    Optional<R> awaitOutcome() {
        if (committed.join()) {
            return Optional.of(requireNonNull(result));
        }
        if (failure != null) {
            throw failure;
        }
        return Optional.empty();
    }
}
