package io.keydesk.api.governance;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.keydesk.api.http.AuditMapper;
import io.keydesk.api.http.CommonResponses;
import io.keydesk.api.http.KeydeskApi;
import io.keydesk.api.http.Parameters;
import io.keydesk.api.http.ReviewMapper;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Restriction;
import io.keydesk.core.Address;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.Name;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.core.Stamp;
import io.keydesk.core.TextFormats;
import io.keydesk.policy.PolicyService;
import io.keydesk.policy.PolicyText;
import io.keydesk.policy.RestrictedFolder;
import io.keydesk.policy.RestrictedFolderService;
import io.keydesk.policy.copy.CopyReport;
import io.keydesk.spec.governance.FilteredCopyInfo;
import io.keydesk.spec.governance.ListFilteredCopiesResponse;
import io.keydesk.spec.governance.ListPoliciesResponse;
import io.keydesk.spec.governance.ListRestrictedFoldersResponse;
import io.keydesk.spec.governance.PolicyInfo;
import io.keydesk.spec.governance.RestrictedFolderInfo;
import io.keydesk.spec.governance.SetPolicy;
import io.keydesk.storage.KeyReport;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Sets, reads and deletes row filters and column masks, and shows the copies and the closed folders that come of them. */
@Tag(name = "Policies")
@RestController
@RequestMapping(path = KeydeskApi.BASE, produces = MediaType.APPLICATION_JSON_VALUE)
class PolicyController {
    private static final String OBJECT = "/policies/{securable_type}/{full_name}";
    private static final String POLICY = OBJECT + "/{policy}";
    private static final int MAX_KEYS_LISTED = 1000;

    private final PolicyService policies;
    private final CopyReport copies;
    private final RestrictedFolderService folders;
    private final KeyReport keys;

    PolicyController(PolicyService policies, CopyReport copies, RestrictedFolderService folders, KeyReport keys) {
        this.policies = policies;
        this.copies = copies;
        this.folders = folders;
        this.keys = keys;
    }

    @PutMapping(POLICY)
    PolicyInfo setPolicy(
            Caller caller,
            @PathVariable("securable_type") String type,
            @PathVariable("full_name") String fullName,
            @PathVariable String policy,
            @RequestBody SetPolicy body) {
        Address object = Address.parse(Kind.parse(type), fullName);
        Name name = Name.of(policy);
        if (body.name() != null && !Name.of(body.name()).equals(name)) {
            throw Failure.invalid("name must be the policy's name in the path, or be left out.");
        }
        PolicyText text = new PolicyText(
                body.to(),
                requireNonNullElse(body.except(), List.of()),
                body.tableTag(),
                body.rowFilter(),
                body.mask(),
                requireNonNullElse(body.columns(), List.of()),
                body.columnTag(),
                body.comment());
        if (Boolean.TRUE.equals(body.dryRun())) {
            PolicyService.Outcome tried = policies.dryRun(caller, object, name, text);
            return write(tried.policy(), tried, null);
        }
        PolicyService.Outcome outcome = policies.set(caller, object, name, text);
        return write(outcome.policy(), outcome, keys.pastPolicies(caller, object));
    }

    @GetMapping(POLICY)
    PolicyInfo getPolicy(
            Caller caller,
            @PathVariable("securable_type") String type,
            @PathVariable("full_name") String fullName,
            @PathVariable String policy) {
        return write(policies.get(caller, Address.parse(Kind.parse(type), fullName), Name.of(policy)), null, null);
    }

    @DeleteMapping(POLICY)
    Map<String, String> deletePolicy(
            Caller caller,
            @PathVariable("securable_type") String type,
            @PathVariable("full_name") String fullName,
            @PathVariable String policy) {
        policies.delete(caller, Address.parse(Kind.parse(type), fullName), Name.of(policy));
        return Map.of();
    }

    /** Lists the policies of the object and of its containers. */
    @GetMapping(OBJECT)
    ListPoliciesResponse listPolicies(
            Caller caller,
            @PathVariable("securable_type") String type,
            @PathVariable("full_name") String fullName,
            @RequestParam(name = "include_ended", defaultValue = "false") boolean withEnded,
            PageRequest request) {
        return write(policies.list(caller, Address.parse(Kind.parse(type), fullName), withEnded, request));
    }

    @GetMapping("/policies")
    ListPoliciesResponse listAllPolicies(
            Caller caller, @RequestParam(required = false) @Nullable String within, PageRequest request) {
        return write(policies.listAll(caller, Parameters.read(within, ReviewMapper::scope), request));
    }

    @GetMapping("/filtered-copies")
    ListFilteredCopiesResponse listFilteredCopies(
            Caller caller, @RequestParam(required = false) @Nullable String within, PageRequest request) {
        Page<FilteredCopyInfo> page = copies.list(caller, Parameters.read(within, ReviewMapper::scope), request)
                .map(copy -> new FilteredCopyInfo(
                        copy.id().toString(),
                        copy.table().toString(),
                        copy.folder().toString(),
                        copy.state().name(),
                        copy.firstReader().toString(),
                        AuditMapper.restrictedBy(Restriction.Named.all(copy.policies(), copy.table())),
                        copy.sourceVersion(),
                        CommonResponses.timeOrNull(copy.currentAt()),
                        copy.lag().toSeconds(),
                        copy.bytes(),
                        TextFormats.format(copy.readAt()),
                        copy.failure()));
        return new ListFilteredCopiesResponse(page.items(), page.nextToken());
    }

    @DeleteMapping("/filtered-copies/{id}")
    Map<String, String> deleteFilteredCopy(Caller caller, @PathVariable String id) {
        copies.delete(caller, TextFormats.uuid("id", id));
        return Map.of();
    }

    @GetMapping("/restricted-folders")
    ListRestrictedFoldersResponse listRestrictedFolders(Caller caller, PageRequest request) {
        Page<RestrictedFolderInfo> page = folders.list(caller, request)
                .map(held -> new RestrictedFolderInfo(
                        held.id(),
                        held.folder().toString(),
                        held.origin().table(),
                        held.origin().policies().stream()
                                .map(RestrictedFolder.HeldBy::name)
                                .toList(),
                        TextFormats.format(Instant.ofEpochMilli(held.origin().droppedAtMillis()))));
        return new ListRestrictedFoldersResponse(page.items(), page.nextToken());
    }

    @DeleteMapping("/restricted-folders/{number}")
    Map<String, String> releaseFolder(Caller caller, @PathVariable long number) {
        folders.release(caller, number);
        return Map.of();
    }

    private static ListPoliciesResponse write(Page<PolicyService.Entry> page) {
        return new ListPoliciesResponse(
                page.map(entry -> write(entry, null, null)).items(), page.nextToken());
    }

    /** @param outcome null unless the policy has just been set or tried. {@code live} is null unless it has just been set */
    private static PolicyInfo write(
            PolicyService.Entry entry, PolicyService.@Nullable Outcome outcome, @Nullable List<KeyReport.Key> live) {
        PolicyText text = entry.text();
        Stamp ended = entry.ended();
        return new PolicyInfo(
                entry.name().toString(),
                entry.object().kind().toString(),
                entry.object().toString(),
                requireNonNull(text.to()),
                text.except(),
                text.tableTag(),
                text.rowFilter(),
                text.mask(),
                text.columns(),
                text.columnTag(),
                text.comment(),
                entry.set().by(),
                TextFormats.format(entry.set().at()),
                ended == null ? null : ended.by(),
                ended == null ? null : TextFormats.format(ended.at()),
                outcome == null ? null : outcome.changed(),
                outcome == null ? null : outcome.allowed(),
                live == null
                        ? null
                        : live.stream()
                                .limit(MAX_KEYS_LISTED)
                                .map(ReviewController::key)
                                .toList(),
                live == null || live.isEmpty()
                        ? null
                        : TextFormats.format(live.get(0).expiresAt()));
    }
}
