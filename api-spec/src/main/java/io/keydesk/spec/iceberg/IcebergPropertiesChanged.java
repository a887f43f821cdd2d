package io.keydesk.spec.iceberg;

import java.util.List;

public record IcebergPropertiesChanged(List<String> updated, List<String> removed, List<String> missing) {}
