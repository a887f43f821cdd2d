package io.keydesk.spec.scim;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

public record UserResourceList(
        List<String> schemas,
        long totalResults,
        int itemsPerPage,
        int startIndex,
        @JsonProperty("Resources") List<UserResource> resources,
        Meta meta) {}
