package io.keydesk.spec.scim;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/** A user, group or service, by its id. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record GroupMember(
        String value, @Nullable String display, @Nullable String type) {}
