package io.keydesk.spec.delta;

public record DeltaErrorModel(String message, String type, int code) {}
