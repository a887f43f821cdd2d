package io.keydesk.api.console.desk;

import io.keydesk.api.console.page.FieldFailure;
import io.keydesk.api.console.page.FormOutcome;
import io.keydesk.api.console.page.FormSubmissions;
import io.keydesk.api.console.page.Question;
import io.keydesk.api.console.page.Ui;
import io.keydesk.api.console.page.Views;
import io.keydesk.api.http.ReviewMapper;
import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Operation;
import io.keydesk.authz.TrashGate;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.core.TextFormats;
import io.keydesk.policy.PolicyService;
import io.keydesk.policy.RestrictedFolder;
import io.keydesk.policy.RestrictedFolderService;
import io.keydesk.policy.copy.CopyReport;
import io.keydesk.policy.copy.CopyState;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.ModelAndView;

/** Serves the pages of policies, filtered copies and restricted folders, and the forms that delete a copy and release a folder. */
@Controller
class PolicyPageController {
    private static final String ALL = "/ui/all-policies";
    private static final String FOLDERS = Ui.link(ALL, "list", "folders");
    private static final String DELETE_COPY = "/ui/policies/delete-copy";
    private static final String RELEASE = "/ui/policies/release";

    private enum Listing {
        POLICIES,
        COPIES,
        FOLDERS
    }

    /** An item of a list. An auditor sees items that only their managers may change. */
    public record Row<T>(T item, boolean mayChange) {}

    private final Gate gate;
    private final TrashGate trashGate;
    private final PolicyService policies;
    private final CopyReport copies;
    private final RestrictedFolderService folders;
    private final FormSubmissions forms;

    PolicyPageController(
            Gate gate,
            TrashGate trashGate,
            PolicyService policies,
            CopyReport copies,
            RestrictedFolderService folders,
            FormSubmissions forms) {
        this.gate = gate;
        this.trashGate = trashGate;
        this.policies = policies;
        this.copies = copies;
        this.folders = folders;
        this.forms = forms;
    }

    /** Someone who may see the object, but not its policies, learns only the names of those that restrict them. */
    @GetMapping("/ui/policies")
    ModelAndView ofObject(Caller caller, Ui ui) {
        Authorized found = gate.lookUp(caller, PolicyFormsController.holder(ui))
                .flatMap(object -> object.ifPermits(Operation.READ_GRANTS))
                .orElseGet(() -> gate.require(caller, Operation.GET, ui.object()));
        Address object = found.address();
        boolean isView =
                object.kind() == Kind.TABLE && !found.target().details().holdsData();
        boolean history = ui.has("history", "true");
        ModelAndView page = Views.page("policies", "Policies of " + object)
                .addObject("object", object)
                .addObject("restrictedBy", Ui.restrictedBy(found))
                .addObject("history", history)
                .addObject("isView", isView)
                .addObject("maySet", !isView && found.permits(Operation.SET_POLICY));
        if (!found.permits(Operation.READ_GRANTS)) {
            return page;
        }
        page.addObject(
                "policies",
                policyRows(caller, policies.list(caller, object, history, history ? ui.page() : PageRequest.ALL)));
        return history ? page : page.addObject("copies", copyRows(caller, object, ui));
    }

    @GetMapping(ALL)
    ModelAndView everywhere(Caller caller, Ui ui) {
        Listing listing = ui.parameter("list").isEmpty()
                ? Listing.POLICIES
                : TextFormats.parse(Listing.class, "list", ui.parameter("list"));
        ModelAndView page = Views.page("all-policies", "Policies")
                .addObject("list", listing.name().toLowerCase(Locale.ROOT));
        if (listing == Listing.FOLDERS) {
            return page.addObject(
                    "folders", rows(folders.list(caller, ui.page()), folder -> mayRelease(caller, folder)));
        }
        return Views.unlessFieldIsWrong(page, ui, () -> {
            Address within = ui.optional("within", ReviewMapper::scope);
            FieldFailure.blame(
                    "within",
                    code -> code.status() < 500,
                    () -> listing == Listing.COPIES
                            ? page.addObject("copies", copyRows(caller, within, ui))
                            : page.addObject(
                                    "policies", policyRows(caller, policies.listAll(caller, within, ui.page()))));
        });
    }

    private Page<Row<PolicyService.Entry>> policyRows(Caller caller, Page<PolicyService.Entry> listed) {
        return rows(listed, policy -> policy.ended() == null && permits(caller, Operation.SET_POLICY, policy.object()));
    }

    private Page<Row<CopyReport.Entry>> copyRows(Caller caller, @Nullable Address within, Ui ui) {
        return rows(
                copies.list(caller, within, ui.page()),
                copy -> copy.state() != CopyState.DELETING
                        && permits(caller, Operation.DELETE_FILTERED_COPY, copy.table()));
    }

    private static <T> Page<Row<T>> rows(Page<T> listed, Predicate<T> mayChange) {
        return new Page<>(
                listed.items().stream()
                        .map(item -> new Row<>(item, mayChange.test(item)))
                        .toList(),
                listed.nextToken());
    }

    private boolean permits(Caller caller, Operation operation, Address object) {
        return gate.lookUpIfThere(caller, object)
                .filter(found -> found.permits(operation))
                .isPresent();
    }

    private boolean mayRelease(Caller caller, RestrictedFolder folder) {
        return folder.origin().policies().stream()
                .allMatch(policy -> trashGate.permits(caller, Operation.RELEASE_FOLDER, policy.securableId()));
    }

    @GetMapping(DELETE_COPY)
    ModelAndView askToDeleteCopy(Caller caller, Ui ui) {
        Address table = gate.require(caller, Operation.DELETE_FILTERED_COPY, tableNamed(ui))
                .address();
        UUID id = ui.id();
        CopyReport.Entry copy = copies.list(caller, table, PageRequest.ALL).items().stream()
                .filter(listed -> listed.id().equals(id))
                .findFirst()
                .orElseThrow(() ->
                        new Failure(ErrorCode.NOT_FOUND, "The " + table.phrase() + " has no such filtered copy."));
        return new Question("Delete this filtered copy?", "Delete", Ui.policies(table))
                .say("This deletes the copy of " + table + " that " + copy.firstReader()
                        + " asked for first. The table stays as it is.")
                .say("The next reader has it built afresh. Until it is built, all who share it are refused.")
                .page(ui);
    }

    @PostMapping(DELETE_COPY)
    ModelAndView deleteCopy(Caller caller, Ui ui) {
        return forms.submitIfConfirmed(caller, ui, () -> {
            String page = Ui.policies(tableNamed(ui));
            copies.delete(caller, ui.id());
            return FormOutcome.done(page, "The copy is no longer served, and its files are being deleted.");
        });
    }

    private static Address tableNamed(Ui ui) {
        return Address.parse(Kind.TABLE, ui.parameter("name"));
    }

    @GetMapping(RELEASE)
    ModelAndView askToRelease(Caller caller, Ui ui) {
        RestrictedFolder held = folderShown(caller, ui);
        return new Question("Release this folder?", "Release", FOLDERS)
                .say(held.folder() + " was the folder of " + held.origin().table() + ".")
                .list(
                        "Its files can still hold what these policies hid:",
                        held.origin().policies().stream()
                                .map(RestrictedFolder.HeldBy::name)
                                .toList())
                .say(
                        "Once it is released, whoever has the right to its path can read all of them. A release cannot be taken back.")
                .page(ui);
    }

    @PostMapping(RELEASE)
    ModelAndView release(Caller caller, Ui ui) {
        return forms.submitIfConfirmed(caller, ui, () -> {
            RestrictedFolder held = folderShown(caller, ui);
            folders.release(caller, held.id());
            return FormOutcome.done(FOLDERS, "Released " + held.folder() + ".");
        });
    }

    private RestrictedFolder folderShown(Caller caller, Ui ui) {
        return folders.list(caller, PageRequest.ALL).items().stream()
                .filter(held -> ui.has("id", String.valueOf(held.id())))
                .findFirst()
                .orElseThrow(
                        () -> new Failure(ErrorCode.NOT_FOUND, "No restricted folder that you may see has this id."));
    }
}
