package io.keydesk.spec.governance;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param more whether work may be left that this answer does not give, as under another worker's lease
 * @param failed a sentence for each copy that needed work, and whose source the server could not read
 */
public record FilterLeaseResponse(@Nullable FilterLease lease, boolean more, List<String> failed) {}
