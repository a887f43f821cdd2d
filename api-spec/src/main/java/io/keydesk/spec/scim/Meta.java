package io.keydesk.spec.scim;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record Meta(
        @Nullable String resourceType,
        @Nullable String created,
        @Nullable String lastModified) {}
