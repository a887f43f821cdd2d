package io.keydesk.spec.governance;

/** The name of a catalog or a schema. */
public record StartReconciliation(String within) {}
