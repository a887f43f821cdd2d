package io.keydesk.spec.scim;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record PersonName(
        @Nullable String givenName, @Nullable String familyName) {}
