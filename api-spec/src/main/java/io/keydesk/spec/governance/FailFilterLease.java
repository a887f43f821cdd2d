package io.keydesk.spec.governance;

/** Restricted readers are shown the reason, so it must hold no value and no file's name. */
public record FailFilterLease(String reason) {}
