package io.keydesk.spec.unity;

import java.util.List;

public record PrivilegeAssignment(String principal, List<String> privileges) {}
