package io.keydesk.api.console;

import com.google.common.base.Suppliers;
import io.keydesk.api.console.page.FieldFailure;
import io.keydesk.api.console.page.Ui;
import io.keydesk.api.console.page.Views;
import io.keydesk.authz.AccessType;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.GrantPath;
import io.keydesk.authz.Operation;
import io.keydesk.authz.Resolved;
import io.keydesk.core.Address;
import io.keydesk.core.Name;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.core.Privilege;
import io.keydesk.core.TextFormats;
import io.keydesk.grant.GrantorFinder;
import io.keydesk.report.AccessReport;
import io.keydesk.report.GrantEntry;
import io.keydesk.report.GrantFilter;
import io.keydesk.report.GrantReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.servlet.ModelAndView;

/** Serves an object's Access tab: its grants, who has access and why, and whom to ask. */
@Controller
class AccessPageController {
    private static final int MAX_GRANTS_OF_A_LEVEL = 200;

    /** A privilege that the caller lacks, who can give it, and how. */
    public record Request(Privilege needs, Address on, String grantors, String command) {}

    /**
     * A grant that holds on the object.
     *
     * @param id null, like the reason, if the caller may not read the grants table of the level that it is on
     */
    public record Held(
            @Nullable Long id,
            String principal,
            String privilege,
            Address on,
            @Nullable Instant expiresAt,
            @Nullable String reason) {}

    private final Gate gate;
    private final AccessReport access;
    private final GrantReport grants;
    private final GrantorFinder grantors;
    private final Tree tree;

    AccessPageController(Gate gate, AccessReport access, GrantReport grants, GrantorFinder grantors, Tree tree) {
        this.gate = gate;
        this.access = access;
        this.grants = grants;
        this.grantors = grantors;
        this.tree = tree;
    }

    /** An auditor gets this page of an object that it cannot get. */
    @GetMapping("/ui/access")
    ModelAndView show(Caller caller, Ui ui) {
        Resolved found = gate.lookUp(caller, ui.object())
                .filter(it -> it.permits(Operation.READ_GRANTS))
                .orElseGet(() -> gate.require(caller, Operation.GET, ui.object()));
        Address object = found.address();
        AccessType action = ui.action();
        AccessReport.Explanation own = access.explain(caller, object, caller.name(), action, null);
        ModelAndView page = Views.page("access", "Access to " + object)
                .addObject("object", object)
                .addObject("objectId", found.id())
                .addObject("tree", tree.to(caller, found.permits(Operation.GET) ? object : Address.METASTORE))
                .addObject("action", action.name().toLowerCase(Locale.ROOT))
                .addObject("verb", GrantWording.verb(action, object.kind()))
                .addObject("own", own)
                .addObject("requests", requests(caller, own))
                .addObject("seesOthers", found.permits(Operation.READ_GRANTS))
                .addObject("mayGrant", found.permits(Operation.CHANGE_GRANTS))
                .addObject("privileges", offered(object, /* forServices= */ false))
                .addObject("servicePrivileges", offered(object, /* forServices= */ true))
                .addObject("holders", access.whoCan(caller, object, action, null, ui.page()));
        addGrants(page, caller, found);
        return Views.unlessFieldIsWrong(page, ui, () -> {
            Name asked = ui.optional("why", Name::ofPrincipal);
            if (asked != null) {
                page.addObject(
                        "why",
                        FieldFailure.blamePrincipal("why", () -> access.explain(caller, object, asked, action, null)));
            }
        });
    }

    private static List<Privilege> offered(Address object, boolean forServices) {
        return Stream.of(Privilege.values())
                .filter(privilege -> privilege.grantableOn(object.kind()) && !privilege.isOnlyRecorded())
                .filter(privilege -> privilege.isOnlyForServices() == forServices)
                .toList();
    }

    private List<Request> requests(Caller caller, AccessReport.Explanation own) {
        return own.steps().stream()
                .filter(step -> step.via().isEmpty() && step.needs() != Privilege.OWNER)
                .map(step -> new Request(
                        step.needs(),
                        step.on(),
                        GrantWording.grantors(grantors.of(caller, step.on())),
                        "keydesk grant " + step.needs() + " --on " + Snippets.shell(step.on()) + " --type "
                                + step.on().kind() + " --to " + Snippets.shell(caller.name())))
                .toList();
    }

    /** Adds the grants on the object, and those above it that flow down to it. */
    private void addGrants(ModelAndView page, Caller caller, Resolved object) {
        Supplier<List<GrantPath>> effective = Suppliers.memoize(() -> access.effective(caller, object.address(), null));
        List<Held> held = new ArrayList<>();
        List<Address> cutShort = new ArrayList<>();
        for (Address level : Stream.concat(Stream.of(object.address()), Ui.above(object.address()).stream())
                .toList()) {
            // Whoever manages the object may know all that it inherits, although the grants table above it is closed to
            // them.
            boolean closed = object.permits(Operation.READ_GRANTS)
                    && gate.lookUpIfThere(caller, level)
                            .filter(above -> above.permits(Operation.READ_GRANTS))
                            .isEmpty();
            List<Held> onLevel = closed
                    ? inherited(effective.get(), level)
                    : fromGrantsTable(caller, level, object.address(), cutShort);
            held.addAll(onLevel.subList(0, Math.min(onLevel.size(), MAX_GRANTS_OF_A_LEVEL)));
            if (onLevel.size() > MAX_GRANTS_OF_A_LEVEL) {
                cutShort.add(level);
            }
        }
        page.addObject("grants", held).addObject("cutShort", cutShort);
    }

    private static List<Held> inherited(List<GrantPath> effective, Address level) {
        return effective.stream()
                .filter(path -> path.on().equals(level))
                .map(path -> new Held(
                        null, path.holder().toString(), path.privilege().toString(), level, path.expiresAt(), null))
                .toList();
    }

    private List<Held> fromGrantsTable(Caller caller, Address level, Address object, List<Address> cutShort) {
        GrantFilter onLevel = new GrantFilter(null, Address.split(level.toString()), null, null, null, false);
        Page<GrantEntry> rows = grants.list(caller, onLevel, PageRequest.of(MAX_GRANTS_OF_A_LEVEL, null));
        if (rows.nextToken() != null) {
            cutShort.add(level);
        }
        return rows.items().stream()
                .filter(row -> row.securableType().equals(level.kind().toString()))
                .filter(row -> level.equals(object)
                        || TextFormats.parse(Privilege.class, "privilege", row.privilege())
                                .grantableOn(object.kind()))
                .map(row -> new Held(row.id(), row.principal(), row.privilege(), level, row.expiresAt(), row.reason()))
                .toList();
    }
}
