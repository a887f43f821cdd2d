package io.keydesk.spec.delta;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record DeltaProtocol(
        @JsonProperty("min-reader-version") Integer minReaderVersion,
        @JsonProperty("min-writer-version") Integer minWriterVersion,
        @JsonProperty("reader-features") @Nullable List<String> readerFeatures,
        @JsonProperty("writer-features") @Nullable List<String> writerFeatures) {}
