package io.keydesk.api.unity;

import io.keydesk.access.Caller;
import io.keydesk.domain.Address;
import io.keydesk.domain.Kind;
import io.keydesk.domain.Name;
import io.keydesk.domain.Privilege;
import io.keydesk.domain.Spelling;
import io.keydesk.grant.GrantChange;
import io.keydesk.grant.Permissions;
import io.keydesk.spec.unity.PermissionsChange;
import io.keydesk.spec.unity.PermissionsList;
import io.keydesk.spec.unity.PrivilegeAssignment;
import io.keydesk.spec.unity.UpdatePermissions;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@Tag(name = "Grants")
@RestController
@RequestMapping(
        path = UnityApi.BASE + "/permissions/{securable_type}/{full_name}",
        produces = MediaType.APPLICATION_JSON_VALUE)
class PermissionController {
    private final Permissions permissions;

    PermissionController(Permissions permissions) {
        this.permissions = permissions;
    }

    @GetMapping
    PermissionsList getPermissions(
            Caller caller,
            @PathVariable("securable_type") String type,
            @PathVariable("full_name") String fullName,
            @RequestParam(required = false) @Nullable String principal) {
        Name only = principal == null || principal.isEmpty() ? null : Name.ofPrincipal(principal);
        return list(permissions.get(caller, Address.parse(Kind.parse(type), fullName), only));
    }

    @PatchMapping
    PermissionsList updatePermissions(
            Caller caller,
            @PathVariable("securable_type") String type,
            @PathVariable("full_name") String fullName,
            @RequestBody UpdatePermissions body) {
        Address address = Address.parse(Kind.parse(type), fullName);
        return list(permissions.update(
                caller,
                address,
                body.changes().stream()
                        .map(change -> change(address.kind(), change))
                        .toList()));
    }

    private static GrantChange change(Kind kind, PermissionsChange it) {
        Instant expiresAt = it.expiresAt() == null ? null : Spelling.time("expires_at", it.expiresAt());
        return new GrantChange(
                Name.ofPrincipal(it.principal()),
                privileges(kind, it.add()),
                privileges(kind, it.remove()),
                it.reason(),
                expiresAt);
    }

    private static Set<Privilege> privileges(Kind kind, @Nullable List<String> spelled) {
        return spelled == null
                ? Set.of()
                : spelled.stream().map(text -> Privilege.parseFor(kind, text)).collect(Collectors.toSet());
    }

    private static PermissionsList list(Map<String, Set<Privilege>> held) {
        return new PermissionsList(held.entrySet().stream()
                .map(one -> new PrivilegeAssignment(
                        one.getKey(),
                        one.getValue().stream().map(Privilege::toString).toList()))
                .toList());
    }
}
