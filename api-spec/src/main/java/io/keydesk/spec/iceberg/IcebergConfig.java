package io.keydesk.spec.iceberg;

import java.util.List;
import java.util.Map;

public record IcebergConfig(Map<String, String> defaults, Map<String, String> overrides, List<String> endpoints) {}
