package io.keydesk.spec.unity;

import java.util.Map;
import org.jspecify.annotations.Nullable;

public record DeltaCommitMetadataProperties(@Nullable Map<String, String> properties) {}
