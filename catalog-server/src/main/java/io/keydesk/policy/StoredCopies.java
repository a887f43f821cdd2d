package io.keydesk.policy;

import io.keydesk.core.StoragePath;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Tells what is stored of filtered copies. The package {@code copy} implements it. */
public interface StoredCopies {
    /** Returns empty for a copy that has not been built. */
    Optional<String> sourceVersionOf(UUID copyId);

    /** Returns the folders below which there may be files of copies, or files that a worker wrote for one. */
    List<StoragePath> folders();
}
