package io.keydesk.spec.iceberg;

import java.util.Map;

public record IcebergCredential(String prefix, Map<String, String> config) {}
