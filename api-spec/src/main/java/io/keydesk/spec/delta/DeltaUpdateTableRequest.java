package io.keydesk.spec.delta;

import java.util.List;

public record DeltaUpdateTableRequest(List<DeltaTableRequirement> requirements, List<DeltaTableUpdate> updates) {}
