package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** A privilege, and the catalog or schema that it comes from unless it is the object's own. */
public record EffectivePrivilege(
        String privilege,
        @JsonProperty("inherited_from_type") @Nullable String inheritedFromType,
        @JsonProperty("inherited_from_name") @Nullable String inheritedFromName) {}
