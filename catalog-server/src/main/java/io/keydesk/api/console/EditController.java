package io.keydesk.api.console;

import io.keydesk.api.console.page.FieldFailure;
import io.keydesk.api.console.page.FormOutcome;
import io.keydesk.api.console.page.FormSubmissions;
import io.keydesk.api.console.page.Ui;
import io.keydesk.api.console.page.Views;
import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Operation;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.Name;
import io.keydesk.core.RoleArn;
import io.keydesk.core.StoragePath;
import io.keydesk.function.FunctionService;
import io.keydesk.model.ModelService;
import io.keydesk.namespace.ContainerService;
import io.keydesk.namespace.ExternalLocationService;
import io.keydesk.namespace.ObjectEdit;
import io.keydesk.namespace.ObjectEntry;
import io.keydesk.namespace.ObjectReader;
import io.keydesk.namespace.PropertyEdit;
import io.keydesk.namespace.StorageCredentialService;
import io.keydesk.object.ContainerDetails;
import io.keydesk.object.Details;
import io.keydesk.storage.CredentialDetails;
import io.keydesk.storage.ExternalLocationDetails;
import io.keydesk.storage.StorageIdentity;
import io.keydesk.table.TableService;
import io.keydesk.table.column.Column;
import io.keydesk.table.column.ColumnShapes;
import io.keydesk.table.state.TableState;
import io.keydesk.volume.VolumeService;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.ModelAndView;

/** Serves an object's Edit tab, with the forms that describe, rename and transfer it, and the refresh of a table's columns. */
@Controller
class EditController {
    private final Gate gate;
    private final ObjectReader objects;
    private final ContainerService containers;
    private final TableService tables;
    private final VolumeService volumes;
    private final FunctionService functions;
    private final ModelService models;
    private final StorageCredentialService credentials;
    private final ExternalLocationService locations;
    private final FormSubmissions forms;
    private final Tree tree;

    EditController(
            Gate gate,
            ObjectReader objects,
            ContainerService containers,
            TableService tables,
            VolumeService volumes,
            FunctionService functions,
            ModelService models,
            StorageCredentialService credentials,
            ExternalLocationService locations,
            FormSubmissions forms,
            Tree tree) {
        this.gate = gate;
        this.objects = objects;
        this.containers = containers;
        this.tables = tables;
        this.volumes = volumes;
        this.functions = functions;
        this.models = models;
        this.credentials = credentials;
        this.locations = locations;
        this.forms = forms;
        this.tree = tree;
    }

    @GetMapping("/ui/edit")
    ModelAndView show(Caller caller, Ui ui) {
        Authorized found = gate.require(caller, Operation.GET, editable(ui));
        ObjectEntry entry = objects.get(caller, found.address());
        Kind kind = found.kind();
        ModelAndView page = Views.page("edit", "Edit " + found.address())
                .addObject("object", found.address())
                .addObject("objectId", found.id())
                .addObject("entry", entry)
                .addObject("tree", tree.to(caller, found.address()))
                .addObject("comment", Ui.comment(entry))
                .addObject("restrictedBy", Ui.restrictedBy(found))
                .addObject("mayUpdate", found.permits(Operation.UPDATE))
                .addObject("mayRename", found.permits(kind == Kind.TABLE ? Operation.RENAME_TABLE : Operation.UPDATE))
                .addObject("mayTransfer", found.permits(Operation.CHANGE_OWNER));
        Details details = entry.securable().details();
        if (kind == Kind.TABLE) {
            TableState state = tables.get(caller, found.address()).state();
            // A restricted caller's state is that of the filtered copy, whose properties are not the table's.
            boolean editable =
                    state.icebergPointer().isEmpty() && found.restriction().isEmpty();
            page.addObject("comment", state.comment()).addObject("properties", editable ? state.properties() : null);
        } else if (details instanceof ContainerDetails container) {
            page.addObject("properties", container.properties());
        } else if (details instanceof CredentialDetails credential) {
            page.addObject("credential", credential)
                    .addObject(
                            "prefixes",
                            credential.identity() instanceof StorageIdentity.Server server
                                    ? String.join("\n", server.urls())
                                    : "");
        } else if (details instanceof ExternalLocationDetails location) {
            page.addObject("location", location)
                    .addObject(
                            "credentialName",
                            locations.get(caller, found.address()).credentialName());
        }
        return page;
    }

    private static Address editable(Ui ui) {
        if (ui.object().kind() == Kind.METASTORE) {
            throw Failure.invalid("The metastore has nothing to edit.");
        }
        return ui.object();
    }

    @PostMapping("/ui/edit/comment")
    ModelAndView describe(Caller caller, Ui ui) {
        return forms.submit(
                caller,
                ui,
                () -> saved(update(caller, ui, new ObjectEdit(null, ui.text("comment"), null)), "Saved the comment."));
    }

    @PostMapping("/ui/edit/name")
    ModelAndView rename(Caller caller, Ui ui) {
        return forms.submit(caller, ui, () -> {
            ObjectEdit edit = new ObjectEdit(ui.required("new_name", Name::of), null, null);
            ObjectEntry renamed =
                    FieldFailure.blame("new_name", ErrorCode::isNameClash, () -> update(caller, ui, edit));
            return saved(renamed, "Renamed " + ui.object() + " to " + renamed.address() + ".");
        });
    }

    @PostMapping("/ui/edit/owner")
    ModelAndView transfer(Caller caller, Ui ui) {
        return forms.submit(caller, ui, () -> {
            ObjectEdit edit = new ObjectEdit(null, null, ui.required("owner", Name::ofPrincipal));
            ObjectEntry moved = FieldFailure.blamePrincipal("owner", () -> update(caller, ui, edit));
            // The former owner may no longer see the object.
            boolean visible = gate.lookUpIfThere(caller, moved.address())
                    .filter(object -> object.permits(Operation.GET))
                    .isPresent();
            return FormOutcome.done(
                    visible ? Ui.explore(moved.address()) : Ui.HOME,
                    moved.owner() + " now owns the " + moved.address().phrase() + ".");
        });
    }

    private ObjectEntry update(Caller signedIn, Ui ui, ObjectEdit edit) {
        Caller caller = ui.meaning(signedIn);
        Address object = editable(ui);
        return switch (object.kind()) {
            case TABLE -> tables.update(caller, object, edit, null, List.of()).entry();
            case VOLUME -> volumes.update(caller, object, edit);
            case FUNCTION -> functions.update(caller, object, edit);
            case REGISTERED_MODEL -> models.update(caller, object, edit);
            case CREDENTIAL -> credentials.update(caller, object, edit, null, null);
            case EXTERNAL_LOCATION ->
                locations.update(caller, object, edit, null, null, null).entry();
            default -> containers.update(caller, object, edit, null, null);
        };
    }

    @PostMapping("/ui/edit/property")
    ModelAndView editProperty(Caller caller, Ui ui) {
        return forms.submit(caller, ui, () -> {
            boolean removes = ui.isGiven("remove");
            PropertyEdit edit = removes
                    ? new PropertyEdit(ui.text("remove"), null)
                    : new PropertyEdit(ui.required("key", key -> key), ui.text("value"));
            ObjectEntry edited =
                    FieldFailure.blame("key", code -> !removes && code.status() == 400, () -> switch (ui.object()
                            .kind()) {
                        case TABLE ->
                            tables.editProperty(ui.meaning(caller), ui.object(), edit)
                                    .entry();
                        case CATALOG, SCHEMA -> containers.editProperty(ui.meaning(caller), ui.object(), edit);
                        default -> throw Failure.invalid("Only catalogs, schemas and tables have properties.");
                    });
            return saved(edited, (removes ? "Removed" : "Saved") + " the property " + Failure.quote(edit.key()) + ".");
        });
    }

    /** Changes what a credential or an external location reaches. The same credential is not sent again, as that needs a right. */
    @PostMapping("/ui/edit/storage")
    ModelAndView editStorage(Caller signedIn, Ui ui) {
        return forms.submit(signedIn, ui, () -> {
            Caller caller = ui.meaning(signedIn);
            Address object =
                    gate.require(caller, Operation.UPDATE, editable(ui)).address();
            boolean readOnly = ui.has("read_only", "true");
            if (object.kind() == Kind.CREDENTIAL) {
                return saved(credentials.update(caller, object, ObjectEdit.NONE, identity(ui), readOnly), "Saved.");
            }
            if (object.kind() != Kind.EXTERNAL_LOCATION) {
                throw Failure.invalid("Only credentials and external locations have these fields.");
            }
            StoragePath url = ui.required("location", StoragePath::parse);
            boolean sameCredential = ui.parameter("credential")
                    .equals(locations.get(caller, object).credentialName());
            Address credential = sameCredential ? null : credential(gate, caller, ui);
            return saved(
                    blameLocation(() -> locations
                            .update(caller, object, ObjectEdit.NONE, url, credential, readOnly)
                            .entry()),
                    "Saved.");
        });
    }

    @PostMapping("/ui/refresh")
    ModelAndView refresh(Caller caller, Ui ui) {
        return forms.submit(caller, ui, () -> {
            Address table = Address.parse(Kind.TABLE, ui.object().toString());
            List<Column> before = tables.get(ui.meaning(caller), table).state().columns();
            List<Column> after =
                    tables.refresh(ui.meaning(caller), table).state().columns();
            String sentence = ColumnShapes.difference(ColumnShapes.of(before), ColumnShapes.of(after))
                    .map(first -> "Took " + Ui.count(after.size(), "column")
                            + " from the table's log. The first difference: " + first + ".")
                    .orElse("Read the table's log. Its columns have the names and types that the catalog had.");
            return FormOutcome.done(Ui.explore(table), sentence);
        });
    }

    static StorageIdentity identity(Ui ui) {
        List<String> prefixes = ui.text("url_prefixes")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
        if (prefixes.isEmpty()) {
            return FieldFailure.blame(
                    "role",
                    code -> true,
                    wrong -> "Write the role as arn:aws:iam::123456789012:role/name.",
                    () -> new StorageIdentity.Role(new RoleArn(ui.parameter("role"))));
        }
        return FieldFailure.blame("url_prefixes", code -> true, () -> {
            if (!ui.parameter("role").isEmpty()) {
                throw Failure.invalid("Give a role or folders, and not both.");
            }
            return StorageIdentity.Server.parse(prefixes);
        });
    }

    static Address credential(Gate gate, Caller caller, Ui ui) {
        return ui.required(
                "credential",
                name -> gate.require(caller, Operation.USE_CREDENTIAL, Address.parse(Kind.CREDENTIAL, name))
                        .address());
    }

    static ObjectEntry blameLocation(Supplier<ObjectEntry> step) {
        return FieldFailure.blame(
                "location",
                Set.of(ErrorCode.INVALID_ARGUMENT, ErrorCode.FAILED_PRECONDITION, ErrorCode.PERMISSION_DENIED)
                        ::contains,
                step);
    }

    private static FormOutcome saved(ObjectEntry entry, String sentence) {
        return FormOutcome.done(Ui.link("/ui/edit", "type", entry.address().kind(), "name", entry.address()), sentence);
    }
}
