package io.keydesk.spec.openlineage;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of an OpenLineage event that make edges. */
public record RunEvent(
        String eventTime,
        @Nullable String eventType,
        @Nullable EventRun run,
        @Nullable EventJob job,
        @Nullable List<EventDataset> inputs,
        @Nullable List<EventDataset> outputs) {}
