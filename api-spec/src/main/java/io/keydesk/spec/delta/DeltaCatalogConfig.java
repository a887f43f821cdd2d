package io.keydesk.spec.delta;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

public record DeltaCatalogConfig(
        List<String> endpoints,
        @JsonProperty("protocol-version") String protocolVersion) {}
