package io.keydesk.spec.unity;

import java.util.List;
import org.jspecify.annotations.Nullable;

public record FunctionParameterInfos(@Nullable List<FunctionParameterInfo> parameters) {}
