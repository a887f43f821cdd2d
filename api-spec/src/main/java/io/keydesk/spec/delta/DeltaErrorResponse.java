package io.keydesk.spec.delta;

public record DeltaErrorResponse(DeltaErrorModel error) {}
