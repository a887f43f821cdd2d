package io.keydesk.spec.governance;

import java.util.List;

/** Any of delete-storage, drop-catalog and fix-metadata. */
public record ApplyReconciliation(List<String> actions) {}
