package io.keydesk.api.governance;

import static java.util.Objects.requireNonNull;

import io.keydesk.api.http.KeydeskApi;
import io.keydesk.authz.Caller;
import io.keydesk.core.Failure;
import io.keydesk.core.StoragePath;
import io.keydesk.core.TextFormats;
import io.keydesk.policy.copy.LeaseService;
import io.keydesk.policy.copy.Part;
import io.keydesk.spec.governance.CommitFilteredCopy;
import io.keydesk.spec.governance.FailFilterLease;
import io.keydesk.spec.governance.FilterLease;
import io.keydesk.spec.governance.FilterLeaseKeys;
import io.keydesk.spec.governance.FilterLeaseResponse;
import io.keydesk.spec.governance.FilteredPart;
import io.keydesk.spec.governance.RequestFilterLease;
import io.keydesk.table.state.DeltaLog;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Serves the routes with which a filter worker takes work, and hands in what it has written. */
@Tag(name = "Filter workers")
@RestController
@RequestMapping(path = KeydeskApi.BASE + "/filter-leases", produces = MediaType.APPLICATION_JSON_VALUE)
class FilterLeaseController {
    private static final Duration MAX_SPAN = Duration.ofDays(365);
    private static final Duration USUAL_PAUSE_AFTER_FAILURE = Duration.ofMinutes(1);

    private final LeaseService leases;

    FilterLeaseController(LeaseService leases) {
        this.leases = leases;
    }

    @PostMapping
    FilterLeaseResponse leaseFilteredCopy(Caller caller, @RequestBody RequestFilterLease body) {
        LeaseService.Offer offer = leases.lease(
                caller,
                span("checked_within_millis", body.checkedWithinMillis(), Duration.ZERO),
                span("failed_within_millis", body.failedWithinMillis(), USUAL_PAUSE_AFTER_FAILURE));
        return new FilterLeaseResponse(
                offer.lease() == null ? null : write(offer.lease()), offer.more(), offer.failed());
    }

    private static Duration span(String field, @Nullable Long millis, Duration usual) {
        if (millis != null && (millis < 0 || millis > MAX_SPAN.toMillis())) {
            throw Failure.invalid(field + " must be between 0 and a year.");
        }
        return millis == null ? usual : Duration.ofMillis(millis);
    }

    private static FilterLease write(LeaseService.Lease lease) {
        DeltaLog log = lease.version().log();
        return new FilterLease(
                lease.id().toString(),
                lease.table().toString(),
                lease.format().name(),
                lease.sourceFolders().stream().map(StoragePath::literal).toList(),
                lease.version().deltaVersion(),
                log == null
                        ? null
                        : log.unpublished().stream()
                                .filter(commit -> commit.version()
                                        <= requireNonNull(lease.version().deltaVersion()))
                                .map(commit -> new FilterLease.LeasedCommit(
                                        commit.fileName(), commit.fileSize(), commit.fileModified()))
                                .toList(),
                lease.version().metadataFile(),
                lease.scratch().literal(),
                lease.recipe().filter(),
                lease.recipe().columns().stream()
                        .map(column -> new FilterLease.LeasedColumn(
                                column.field().path("name").asString(),
                                column.field().path("type").toString(),
                                column.formatId(),
                                column.named(),
                                Objects.toString(column.mask(), null),
                                column.hashKey()))
                        .toList(),
                lease.parts().stream()
                        .map(part -> new FilteredPart(part.id().toString(), part.sources()))
                        .toList());
    }

    @PostMapping("/{id}/renewal")
    Map<String, String> renewFilterLease(Caller caller, @PathVariable String id) {
        leases.renew(caller, leaseId(id));
        return Map.of();
    }

    @PostMapping("/{id}/keys")
    FilterLeaseKeys getFilterLeaseKeys(Caller caller, @PathVariable String id) {
        LeaseService.Keys keys = leases.keys(caller, leaseId(id));
        return new FilterLeaseKeys(
                keys.source().key().deltaProperties(), keys.scratch().key().deltaProperties());
    }

    /** The part's files are those in the folder of its id, in the lease's scratch folder. */
    @PostMapping("/{id}/parts")
    Map<String, String> addFilteredPart(Caller caller, @PathVariable String id, @RequestBody FilteredPart body) {
        leases.addPart(caller, leaseId(id), new Part(TextFormats.uuid("id", body.id()), body.sources()));
        return Map.of();
    }

    @PostMapping("/{id}/commit")
    Map<String, String> commitFilteredCopy(
            Caller caller, @PathVariable String id, @RequestBody CommitFilteredCopy body) {
        leases.commit(
                caller,
                leaseId(id),
                body.parts().stream()
                        .map(part -> TextFormats.uuid("parts", part))
                        .collect(Collectors.toSet()),
                body.sourceVersion());
        return Map.of();
    }

    @PostMapping("/{id}/failure")
    Map<String, String> failFilterLease(Caller caller, @PathVariable String id, @RequestBody FailFilterLease body) {
        leases.fail(caller, leaseId(id), body.reason());
        return Map.of();
    }

    private static UUID leaseId(String text) {
        return TextFormats.uuid("The lease's id", text);
    }
}
