package io.keydesk.spec.iceberg;

public record IcebergRename(IcebergIdentifier source, IcebergIdentifier destination) {}
