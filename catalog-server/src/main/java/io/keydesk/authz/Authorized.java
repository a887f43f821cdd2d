package io.keydesk.authz;

import io.keydesk.core.Kind;
import io.keydesk.object.Securable;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * This is an object together with the proof that the policy lets a caller do one thing to it. Only this package can
 * make one, and only from the policy's decision, so a use case that forgets the gate has no location or details to give
 * away.
 */
public final class Authorized extends Resolved {
    private final Operation operation;
    private final Instant until;

    Authorized(Resolved object, Operation operation, Decision.Allowed decision) {
        super(object);
        this.operation = operation;
        this.until = decision.until();
    }

    public Operation operation() {
        return operation;
    }

    /**
     * Returns the object. For a restricted caller's read of a table, it has the details of that caller's filtered copy, so no use case
     * can give out the table's own folder by forgetting about policies.
     */
    public Securable target() {
        Securable own = levels.get(levels.size() - 1);
        return Policy.DONE_TO_COPY.contains(operation) && own.kind() == Kind.TABLE
                ? restriction()
                        .map(restriction -> own.with(restriction.copy(), own.updated()))
                        .orElse(own)
                : own;
    }

    /** Returns the metastore, then each level down to the target. */
    public List<Securable> chain() {
        Securable target = target();
        return target.details().showsCopy()
                ? Stream.concat(levels.stream().limit(levels.size() - 1L), Stream.of(target))
                        .toList()
                : levels;
    }

    /** Returns when the grants behind this permission expire, or empty if they never do. */
    public Optional<Instant> until() {
        return until.equals(Instant.MAX) ? Optional.empty() : Optional.of(until);
    }
}
