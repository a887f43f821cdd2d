package io.keydesk.spec.unity;

public record UpdateTable(String owner) {}
