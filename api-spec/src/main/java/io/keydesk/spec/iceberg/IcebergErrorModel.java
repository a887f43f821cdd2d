package io.keydesk.spec.iceberg;

public record IcebergErrorModel(String message, String type, int code) {}
