package io.keydesk.spec.delta;

public record DeltaCreateStagingTableRequest(String name) {}
