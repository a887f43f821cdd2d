package io.keydesk.spec.scim;

import org.jspecify.annotations.Nullable;

public record PatchOperation(
        String op, @Nullable String path, @Nullable Object value) {}
