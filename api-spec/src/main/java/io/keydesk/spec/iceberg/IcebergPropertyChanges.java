package io.keydesk.spec.iceberg;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record IcebergPropertyChanges(
        @Nullable List<String> removals, @Nullable Map<String, String> updates) {}
