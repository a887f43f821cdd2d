package io.keydesk.policy;

import java.util.Optional;
import java.util.UUID;

/** Tells which version of its source each filtered copy was made from. The package {@code copy} implements it. */
public interface CopyVersions {
    /** Returns empty for a copy that has not been built. */
    Optional<String> sourceVersionOf(UUID copyId);
}
