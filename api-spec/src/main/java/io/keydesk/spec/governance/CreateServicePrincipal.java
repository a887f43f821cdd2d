package io.keydesk.spec.governance;

import org.jspecify.annotations.Nullable;

/** With a subject, the service signs in with its provider's tokens and has no secret. */
public record CreateServicePrincipal(
        String name, @Nullable String issuer, @Nullable String subject) {}
