package io.keydesk.spec.governance;

import java.util.List;

/** The changes in their order, with names and privileges spelled as they are stored. */
public record ChangeGrantsResponse(List<GrantChangeRecord> changes) {}
