package io.keydesk.spec.delta;

import com.fasterxml.jackson.annotation.JsonProperty;

public record DeltaRenameTableRequest(
        @JsonProperty("new-name") String newName) {}
