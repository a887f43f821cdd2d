package io.keydesk.spec.unity;

import org.jspecify.annotations.Nullable;

public record Dependency(
        @Nullable TableDependency table, @Nullable FunctionDependency function) {}
