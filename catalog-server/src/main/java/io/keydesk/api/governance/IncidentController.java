package io.keydesk.api.governance;

import io.keydesk.api.http.AuditMapper;
import io.keydesk.api.http.KeydeskApi;
import io.keydesk.authz.Caller;
import io.keydesk.core.Address;
import io.keydesk.core.Name;
import io.keydesk.core.TextFormats;
import io.keydesk.principal.IncidentService;
import io.keydesk.spec.governance.ContainPrincipal;
import io.keydesk.spec.governance.ContainedKey;
import io.keydesk.spec.governance.ContainmentResponse;
import io.keydesk.spec.governance.HandOver;
import io.keydesk.spec.governance.HandOverResponse;
import io.keydesk.spec.governance.SecurableAccess;
import io.keydesk.storage.KeyReport;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Lets an admin shut a principal out, and move what it owns. */
@Tag(name = "Users")
@RestController
@RequestMapping(path = KeydeskApi.BASE + "/principals/{name}", produces = MediaType.APPLICATION_JSON_VALUE)
class IncidentController {
    private final IncidentService incidents;

    IncidentController(IncidentService incidents) {
        this.incidents = incidents;
    }

    @PostMapping("/contain")
    ContainmentResponse containPrincipal(Caller caller, @PathVariable String name, @RequestBody ContainPrincipal body) {
        IncidentService.Containment done = incidents.contain(caller, Name.ofPrincipal(name), body.reason());
        return new ContainmentResponse(
                done.principal().toString(),
                TextFormats.format(done.at()),
                done.couldRead().stream()
                        .map(object -> new SecurableAccess(
                                object.address().kind().toString(),
                                object.address().toString(),
                                AuditMapper.via(object.via()),
                                AuditMapper.restrictedBy(object.restrictedBy())))
                        .toList(),
                done.keys().stream()
                        .map(state -> key(state.key(), state.remedy()))
                        .toList(),
                done.notChecked());
    }

    private static ContainedKey key(KeyReport.Key key, @Nullable String remedy) {
        return new ContainedKey(
                key.accessKeyId(),
                Objects.toString(key.object(), null),
                key.folder().toString(),
                key.write(),
                TextFormats.format(key.expiresAt()),
                remedy == null,
                remedy);
    }

    @PostMapping("/hand-over")
    HandOverResponse handOver(Caller caller, @PathVariable String name, @RequestBody HandOver body) {
        IncidentService.HandOver done = incidents.handOver(caller, Name.ofPrincipal(name), Name.ofPrincipal(body.to()));
        return new HandOverResponse(
                done.from().toString(),
                done.to().toString(),
                done.count(),
                done.first().stream().map(Address::phrase).toList());
    }
}
