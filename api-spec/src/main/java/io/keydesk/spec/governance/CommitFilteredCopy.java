package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** Names all the parts that the copy is to consist of. */
public record CommitFilteredCopy(
        List<String> parts, @JsonProperty("source_version") String sourceVersion) {}
