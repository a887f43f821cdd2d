package io.keydesk.spec.delta;

import org.jspecify.annotations.Nullable;

public record DeltaTableRequirement(
        String type, @Nullable String uuid, @Nullable String etag) {}
