package io.keydesk.spec.unity;

import java.util.List;

public record UpdatePermissions(List<PermissionsChange> changes) {}
