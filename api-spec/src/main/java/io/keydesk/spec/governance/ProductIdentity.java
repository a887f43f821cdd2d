package io.keydesk.spec.governance;

import org.jspecify.annotations.Nullable;

/** The status is valid, conflict or available. */
public record ProductIdentity(
        String status, @Nullable String owner, @Nullable String repository) {}
