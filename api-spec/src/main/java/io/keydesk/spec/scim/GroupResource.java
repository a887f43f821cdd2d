package io.keydesk.spec.scim;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A group. Its display name is its name as a principal. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record GroupResource(
        @Nullable List<String> schemas,
        @Nullable String id,
        @Nullable String externalId,
        @Nullable Meta meta,
        String displayName,
        @Nullable List<GroupMember> members) {}
