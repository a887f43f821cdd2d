package io.keydesk.spec.unity;

import java.util.List;

/** What one principal holds. */
public record EffectivePrivilegeAssignment(String principal, List<EffectivePrivilege> privileges) {}
