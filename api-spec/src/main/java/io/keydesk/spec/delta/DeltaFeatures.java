package io.keydesk.spec.delta;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

public record DeltaFeatures(
        @JsonProperty("reader-features") List<String> readerFeatures,
        @JsonProperty("writer-features") List<String> writerFeatures) {}
