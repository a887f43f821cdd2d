package io.keydesk.api.governance;

import com.google.common.collect.Iterators;
import io.keydesk.api.http.KeydeskApi;
import io.keydesk.api.http.Parameters;
import io.keydesk.api.http.ReportWriter;
import io.keydesk.api.http.ReviewMapper;
import io.keydesk.authz.Caller;
import io.keydesk.core.Address;
import io.keydesk.core.Name;
import io.keydesk.core.PageRequest;
import io.keydesk.core.TextFormats;
import io.keydesk.request.MemoryBudget;
import io.keydesk.review.AccessReview;
import io.keydesk.spec.governance.KeyRecord;
import io.keydesk.spec.governance.ListKeysResponse;
import io.keydesk.spec.governance.ListTaggedResponse;
import io.keydesk.spec.governance.ReviewResponse;
import io.keydesk.spec.governance.ReviewRow;
import io.keydesk.spec.governance.TaggedItem;
import io.keydesk.storage.KeyReport;
import io.keydesk.tag.TagKey;
import io.keydesk.tag.TagReport;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Serves the reports across many objects, as JSON or CSV: what has a tag, who can reach it, and which keys are out. */
@Tag(name = "Audit")
@RestController
@RequestMapping(
        path = KeydeskApi.BASE,
        produces = {MediaType.APPLICATION_JSON_VALUE, ReportWriter.CSV})
class ReviewController {
    private final TagReport tags;
    private final AccessReview review;
    private final KeyReport keys;
    private final MemoryBudget budget;

    ReviewController(TagReport tags, AccessReview review, KeyReport keys, MemoryBudget budget) {
        this.tags = tags;
        this.review = review;
        this.keys = keys;
        this.budget = budget;
    }

    @GetMapping("/tagged")
    @Nullable
    ListTaggedResponse listTagged(
            Caller caller,
            @RequestParam(required = false) @Nullable String tag,
            @RequestParam(required = false) @Nullable String value,
            @RequestParam(required = false) @Nullable String within,
            @RequestParam(defaultValue = "true") boolean inherited,
            @RequestParam(name = "as_of", required = false) @Nullable String asOf,
            PageRequest request,
            HttpServletRequest http,
            HttpServletResponse response)
            throws IOException {
        TagReport.Filter filter = new TagReport.Filter(
                Parameters.read(tag, TagKey::new),
                Parameters.read(value, String::valueOf),
                Parameters.read(within, ReviewMapper::scope),
                inherited,
                Parameters.time("as_of", asOf));
        return new ReportWriter(http, response, budget)
                .answer(
                        "tagged",
                        TaggedItem.class,
                        request,
                        page -> tags.list(caller, filter, page).map(ReviewController::item),
                        ListTaggedResponse::new);
    }

    private static TaggedItem item(TagReport.Item item) {
        return new TaggedItem(
                item.object().kind().toString(),
                item.object().toString(),
                item.tag().columnName(),
                item.tag().key().spelling(),
                item.tag().value(),
                Objects.toString(item.inheritedFrom(), null),
                item.tag().set().by(),
                TextFormats.format(item.tag().set().at()));
    }

    @GetMapping("/review")
    @Nullable
    ReviewResponse reviewAccess(
            Caller caller,
            @RequestParam(required = false) @Nullable String tag,
            @RequestParam(required = false) @Nullable String value,
            @RequestParam(required = false) @Nullable String within,
            @RequestParam(required = false) @Nullable String principal,
            @RequestParam(name = "unused_for", required = false) @Nullable String unusedFor,
            @RequestParam(name = "changed_since", required = false) @Nullable String changedSince,
            @RequestParam(name = "as_of", required = false) @Nullable String asOf,
            PageRequest request,
            HttpServletRequest http,
            HttpServletResponse response)
            throws IOException {
        AccessReview.Filter filter = new AccessReview.Filter(
                Parameters.read(tag, TagKey::new),
                Parameters.read(value, String::valueOf),
                Parameters.read(within, ReviewMapper::scope),
                Parameters.read(principal, Name::ofPrincipal),
                Parameters.read(unusedFor, text -> ReviewMapper.span("unused_for", text)),
                Parameters.time("changed_since", changedSince),
                Parameters.time("as_of", asOf));
        ReportWriter writer = new ReportWriter(http, response, budget);
        if (writer.wantsCsv()) {
            writer.csv(
                    "review",
                    ReviewRow.class,
                    Iterators.transform(review.rows(caller, filter, request), ReviewMapper::row));
            return null;
        }
        return writer.answer(
                "review",
                ReviewRow.class,
                request,
                page -> review.list(caller, filter, page).map(ReviewMapper::row),
                ReviewResponse::new);
    }

    @GetMapping("/keys")
    @Nullable
    ListKeysResponse listKeys(
            Caller caller,
            @RequestParam(required = false) @Nullable String principal,
            @RequestParam(required = false) @Nullable String securable,
            PageRequest request,
            HttpServletRequest http,
            HttpServletResponse response)
            throws IOException {
        Name holder = Parameters.read(principal, Name::ofPrincipal);
        List<Name> object = Parameters.read(securable, Address::split);
        return new ReportWriter(http, response, budget)
                .answer(
                        "keys",
                        KeyRecord.class,
                        request,
                        page -> keys.list(caller, holder, object, page).map(ReviewController::key),
                        ListKeysResponse::new);
    }

    static KeyRecord key(KeyReport.Key key) {
        Address object = key.object();
        return new KeyRecord(
                key.accessKeyId(),
                key.holder().toString(),
                object == null ? null : object.kind().toString(),
                Objects.toString(object, null),
                key.folder().toString(),
                key.write(),
                key.signing(),
                TextFormats.format(key.expiresAt()));
    }
}
