package io.keydesk.spec.scim;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** One page of groups. */
public record GroupResourceList(
        List<String> schemas,
        long totalResults,
        int itemsPerPage,
        int startIndex,
        @JsonProperty("Resources") List<GroupResource> resources) {}
