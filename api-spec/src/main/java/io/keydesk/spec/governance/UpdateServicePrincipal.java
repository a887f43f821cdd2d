package io.keydesk.spec.governance;

/** Shuts a service out, or lets it in again. */
public record UpdateServicePrincipal(Boolean active) {}
