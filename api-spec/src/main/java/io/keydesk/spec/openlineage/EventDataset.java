package io.keydesk.spec.openlineage;

import org.jspecify.annotations.Nullable;

/** Of its facets, symlinks and columnLineage are read. */
public record EventDataset(
        String namespace, String name, @Nullable Object facets) {}
