package io.keydesk.spec.delta;

import java.util.List;
import org.jspecify.annotations.Nullable;

public record DeltaStructType(@Nullable String type, List<DeltaStructField> fields) {}
