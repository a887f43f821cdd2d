package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** Direct and inherited privileges, as Databricks shows them. */
public record EffectivePermissionsList(
        @JsonProperty("privilege_assignments") List<EffectivePrivilegeAssignment> privilegeAssignments) {}
