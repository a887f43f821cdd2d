package io.keydesk.spec.iceberg;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record IcebergNamespace(
        List<String> namespace, @Nullable Map<String, String> properties) {}
