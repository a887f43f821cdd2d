package io.keydesk.spec.unity;

import org.jspecify.annotations.Nullable;

public record DeltaMetadata(
        @Nullable String description,
        @Nullable ColumnInfos schema,
        @Nullable DeltaCommitMetadataProperties properties) {}
