package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** A person or service that has the access. */
public record PrincipalAccess(
        String principal,
        @JsonProperty("principal_type") String principalType,
        List<AccessVia> via,
        @JsonOnly @JsonProperty("restricted_by") List<RestrictingPolicy> restrictedBy) {}
