package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** An object that a principal can reach. */
public record SecurableAccess(
        @JsonProperty("securable_type") String securableType,
        String securable,
        List<AccessVia> via,
        @JsonOnly @JsonProperty("restricted_by") List<RestrictingPolicy> restrictedBy) {}
