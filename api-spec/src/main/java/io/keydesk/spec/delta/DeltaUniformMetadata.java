package io.keydesk.spec.delta;

public record DeltaUniformMetadata(DeltaUniformIcebergMetadata iceberg) {}
