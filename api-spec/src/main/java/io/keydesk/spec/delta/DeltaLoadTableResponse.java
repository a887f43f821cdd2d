package io.keydesk.spec.delta;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record DeltaLoadTableResponse(
        DeltaTableMetadata metadata,
        @Nullable List<DeltaStagedCommit> commits,
        @Nullable DeltaUniformMetadata uniform,
        @JsonProperty("latest-table-version") @Nullable Long latestTableVersion) {}
