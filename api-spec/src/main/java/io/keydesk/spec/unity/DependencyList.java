package io.keydesk.spec.unity;

import java.util.List;
import org.jspecify.annotations.Nullable;

public record DependencyList(@Nullable List<Dependency> dependencies) {}
