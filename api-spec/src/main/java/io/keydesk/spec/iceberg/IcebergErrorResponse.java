package io.keydesk.spec.iceberg;

public record IcebergErrorResponse(IcebergErrorModel error) {}
