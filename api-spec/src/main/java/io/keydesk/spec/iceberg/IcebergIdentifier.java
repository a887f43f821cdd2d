package io.keydesk.spec.iceberg;

import java.util.List;

public record IcebergIdentifier(List<String> namespace, String name) {}
