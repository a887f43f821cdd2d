package io.keydesk.domain;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What can change about a table without a change of governance. It is stored as JSON. */
public record TableState(
        List<Column> columns,
        Map<String, String> properties,
        @Nullable String comment) {}
