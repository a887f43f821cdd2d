package io.keydesk.spec.unity;

import org.jspecify.annotations.Nullable;

public record UpdateModelVersion(@Nullable String comment) {}
