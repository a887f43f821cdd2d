package io.keydesk.spec.unity;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

public record PermissionsList(
        @JsonProperty("privilege_assignments") List<PrivilegeAssignment> privilegeAssignments) {}
