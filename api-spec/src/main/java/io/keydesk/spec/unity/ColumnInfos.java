package io.keydesk.spec.unity;

import java.util.List;
import org.jspecify.annotations.Nullable;

public record ColumnInfos(@Nullable List<ColumnInfo> columns) {}
