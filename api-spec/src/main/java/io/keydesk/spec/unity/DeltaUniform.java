package io.keydesk.spec.unity;

public record DeltaUniform(DeltaUniformIceberg iceberg) {}
