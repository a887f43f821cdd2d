package io.keydesk.api.unity;

import io.keydesk.access.Caller;
import io.keydesk.domain.Address;
import io.keydesk.domain.Kind;
import io.keydesk.domain.Name;
import io.keydesk.domain.Privilege;
import io.keydesk.grant.GrantChange;
import io.keydesk.grant.Permissions;
import io.keydesk.report.AccessReport;
import io.keydesk.report.Via;
import io.keydesk.spec.unity.EffectivePermissionsList;
import io.keydesk.spec.unity.EffectivePrivilege;
import io.keydesk.spec.unity.EffectivePrivilegeAssignment;
import io.keydesk.spec.unity.PermissionsList;
import io.keydesk.spec.unity.PrivilegeAssignment;
import io.keydesk.spec.unity.UpdatePermissions;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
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
@RequestMapping(path = UnityApi.BASE, produces = MediaType.APPLICATION_JSON_VALUE)
class PermissionController {
    private static final String OBJECT = "/{securable_type}/{full_name}";

    private final Permissions permissions;
    private final AccessReport access;

    PermissionController(Permissions permissions, AccessReport access) {
        this.permissions = permissions;
        this.access = access;
    }

    @GetMapping("/effective-permissions" + OBJECT)
    EffectivePermissionsList getEffectivePermissions(
            Caller caller,
            @PathVariable("securable_type") String type,
            @PathVariable("full_name") String fullName,
            @RequestParam(defaultValue = "") String principal) {
        Address address = Address.parse(Kind.parse(type), fullName);
        Map<String, List<EffectivePrivilege>> held = new TreeMap<>();
        for (Via via : access.effective(caller, address, principal.isEmpty() ? null : Name.ofPrincipal(principal))) {
            boolean inherited = via.on().kind() != address.kind();
            held.computeIfAbsent(via.holder().toString(), name -> new ArrayList<>())
                    .add(new EffectivePrivilege(
                            via.privilege().toString(),
                            inherited ? via.on().kind().name() : null,
                            inherited ? via.on().toString() : null));
        }
        return new EffectivePermissionsList(held.entrySet().stream()
                .map(one -> new EffectivePrivilegeAssignment(one.getKey(), one.getValue()))
                .toList());
    }

    @GetMapping("/permissions" + OBJECT)
    PermissionsList getPermissions(
            Caller caller,
            @PathVariable("securable_type") String type,
            @PathVariable("full_name") String fullName,
            @RequestParam(required = false) @Nullable String principal) {
        Name only = principal == null || principal.isEmpty() ? null : Name.ofPrincipal(principal);
        return list(permissions.get(caller, Address.parse(Kind.parse(type), fullName), only));
    }

    @PatchMapping("/permissions" + OBJECT)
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
                        .map(it -> GrantChange.parse(
                                address.kind(), it.principal(), it.add(), it.remove(), it.reason(), it.expiresAt()))
                        .toList()));
    }

    private static PermissionsList list(Map<String, Set<Privilege>> held) {
        return new PermissionsList(held.entrySet().stream()
                .map(one -> new PrivilegeAssignment(
                        one.getKey(),
                        one.getValue().stream().map(Privilege::toString).toList()))
                .toList());
    }
}
