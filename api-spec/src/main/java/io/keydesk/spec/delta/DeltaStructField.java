package io.keydesk.spec.delta;

import org.jspecify.annotations.Nullable;

/** A type is a word such as {@code long}, or an object for an array, a map or a struct. */
public record DeltaStructField(
        String name,
        Object type,
        @Nullable Boolean nullable,
        @Nullable Object metadata) {}
