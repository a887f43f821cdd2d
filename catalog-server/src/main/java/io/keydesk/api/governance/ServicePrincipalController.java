package io.keydesk.api.governance;

import static java.util.Objects.requireNonNullElse;

import io.keydesk.access.Caller;
import io.keydesk.api.http.Answers;
import io.keydesk.api.http.Parameters;
import io.keydesk.domain.Name;
import io.keydesk.domain.Page;
import io.keydesk.domain.PageRequest;
import io.keydesk.domain.Principal;
import io.keydesk.domain.Spelling;
import io.keydesk.principal.Services;
import io.keydesk.spec.governance.CreateServicePrincipal;
import io.keydesk.spec.governance.ListServicePrincipalsResponse;
import io.keydesk.spec.governance.RotateSecret;
import io.keydesk.spec.governance.ServicePrincipalInfo;
import io.keydesk.spec.governance.UpdateServicePrincipal;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@Tag(name = "Service principals")
@RestController
@RequestMapping(path = Parameters.BASE + "/service-principals", produces = MediaType.APPLICATION_JSON_VALUE)
class ServicePrincipalController {
    private final Services services;

    ServicePrincipalController(Services services) {
        this.services = services;
    }

    @PostMapping
    ServicePrincipalInfo createServicePrincipal(Caller caller, @RequestBody CreateServicePrincipal body) {
        Services.WithSecret made =
                services.create(caller, Name.ofPrincipal(body.name()), body.issuer(), body.subject());
        return info(made.service(), made.secret());
    }

    @GetMapping
    ListServicePrincipalsResponse listServicePrincipals(Caller caller, PageRequest request) {
        Page<ServicePrincipalInfo> page = services.list(caller, request).map(service -> info(service, null));
        return new ListServicePrincipalsResponse(page.items(), page.nextToken());
    }

    @GetMapping("/{name}")
    ServicePrincipalInfo getServicePrincipal(Caller caller, @PathVariable String name) {
        return info(services.get(caller, Name.ofPrincipal(name)), null);
    }

    @PatchMapping("/{name}")
    ServicePrincipalInfo updateServicePrincipal(
            Caller caller, @PathVariable String name, @RequestBody UpdateServicePrincipal body) {
        return info(
                services.update(
                        caller,
                        Name.ofPrincipal(name),
                        body.active(),
                        body.newName() == null ? null : Name.ofPrincipal(body.newName())),
                null);
    }

    @PostMapping("/{name}/rotate")
    ServicePrincipalInfo rotateSecret(
            Caller caller, @PathVariable String name, @RequestBody(required = false) @Nullable RotateSecret body) {
        Services.WithSecret made = services.rotate(
                caller,
                Name.ofPrincipal(name),
                Duration.ofSeconds(body == null ? 0 : requireNonNullElse(body.graceSeconds(), 0)));
        return info(made.service(), made.secret());
    }

    @DeleteMapping(path = "/{name}", produces = MediaType.ALL_VALUE)
    ResponseEntity<String> deleteServicePrincipal(Caller caller, @PathVariable String name) {
        services.delete(caller, Name.ofPrincipal(name));
        return Answers.deleted();
    }

    private static ServicePrincipalInfo info(Principal it, @Nullable String secret) {
        Principal.Identity identity = it.identity();
        return new ServicePrincipalInfo(
                it.name().toString(),
                it.id().toString(),
                secret,
                it.active(),
                identity == null ? null : identity.issuer(),
                identity == null ? null : identity.subject(),
                Spelling.format(it.createdAt()));
    }
}
