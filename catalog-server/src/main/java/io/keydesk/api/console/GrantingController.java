package io.keydesk.api.console;

import io.keydesk.acl.Grant;
import io.keydesk.api.console.page.FieldFailure;
import io.keydesk.api.console.page.FormOutcome;
import io.keydesk.api.console.page.FormSubmissions;
import io.keydesk.api.console.page.Question;
import io.keydesk.api.console.page.Ui;
import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.GrantPath;
import io.keydesk.authz.Operation;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.Name;
import io.keydesk.core.Privilege;
import io.keydesk.grant.AccessGrantService;
import io.keydesk.grant.AccessPlan;
import io.keydesk.grant.AccessPlan.Outcome;
import io.keydesk.grant.GrantBatchService;
import io.keydesk.grant.GrantChange;
import io.keydesk.grant.ImpactFinder;
import io.keydesk.grant.LossPlanner;
import io.keydesk.grant.PermissionService;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.ModelAndView;

/** Serves the forms that grant and revoke, and their questions. */
@Controller
class GrantingController {
    private static final String GRANT = "/ui/grant";
    private static final String REVOKE = "/ui/revoke";
    private static final String GRANT_ID = "grant_id";

    private final Gate gate;
    private final PermissionService permissions;
    private final AccessGrantService accessGrants;
    private final LossPlanner losses;
    private final ImpactFinder impacts;
    private final FormSubmissions forms;
    private final Clock clock;

    GrantingController(
            Gate gate,
            PermissionService permissions,
            AccessGrantService accessGrants,
            LossPlanner losses,
            ImpactFinder impacts,
            FormSubmissions forms,
            Clock clock) {
        this.gate = gate;
        this.permissions = permissions;
        this.accessGrants = accessGrants;
        this.losses = losses;
        this.impacts = impacts;
        this.forms = forms;
        this.clock = clock;
    }

    /** Grants at once if that does just what the form says. If it would do more, or less, it asks first. */
    @PostMapping(GRANT)
    ModelAndView grant(Caller caller, Ui ui) {
        return forms.submit(
                caller,
                ui,
                () -> FieldFailure.blamePrincipal("principal", () -> {
                    GrantChange wanted = readGrant(ui);
                    boolean needsService = wanted.add().stream().anyMatch(Privilege::isOnlyForServices);
                    return FieldFailure.blame(
                            "principal",
                            code -> needsService && code == ErrorCode.INVALID_ARGUMENT,
                            () -> addsUse(ui)
                                    ? grantWithUse(ui.meaning(caller), ui, wanted)
                                    : grantAsNamed(ui.meaning(caller), ui, wanted));
                }));
    }

    private static boolean addsUse(Ui ui) {
        return ui.has("with_use", "true");
    }

    private GrantChange readGrant(Ui ui) {
        Name principal = ui.required("principal", Name::ofPrincipal);
        Kind kind = ui.object().kind();
        Set<Privilege> privileges = ui.each("privilege", text -> Privilege.parseFor(kind, text));
        if (privileges.isEmpty()) {
            throw new FieldFailure("privilege", "Choose at least one privilege.");
        }
        Instant expiry = ui.optionalTime("until");
        if (expiry != null && !expiry.isAfter(clock.instant())) {
            throw new FieldFailure(
                    "until", "Choose a time in the future. It is " + Ui.time(clock.instant()) + " in UTC.");
        }
        return new GrantChange(principal, privileges, Set.of(), ui.optionalLabel("reason"), expiry);
    }

    private FormOutcome grantWithUse(Caller caller, Ui ui, GrantChange wanted) {
        if (!ui.isConfirmed()) {
            AccessPlan plan = accessGrants.plan(caller, ui.object(), wanted);
            boolean shortens =
                    !GrantWording.withOutcome(plan, Outcome.SHORTENED).isEmpty();
            if (shortens || !plan.sideEffects().isEmpty() || !plan.lastsUntil(wanted.expiresAt())) {
                return FormOutcome.goTo(ui.here());
            }
        }
        AccessPlan made = accessGrants.grant(caller, ui.object(), wanted);
        List<String> lines = new ArrayList<>();
        for (AccessPlan.Step step : made.steps()) {
            if (step.changesAGrant()) {
                lines.add("Granted " + GrantWording.describe(step) + ", to " + made.principal() + ".");
            } else if (wanted.add().contains(step.privilege())) {
                lines.add(heldAlready(wanted, step.privilege()));
            }
        }
        lines.addAll(GrantWording.shortfalls(made, wanted.expiresAt()));
        FormOutcome.Tone tone = made.lastsUntil(wanted.expiresAt()) ? FormOutcome.Tone.GOOD : FormOutcome.Tone.NOTE;
        return FormOutcome.of(effectOf(caller, ui.object(), wanted.principal(), wanted.add()), tone, lines);
    }

    private FormOutcome grantAsNamed(Caller caller, Ui ui, GrantChange wanted) {
        Address object = ui.object();
        List<Grant> held = permissions.heldBy(caller, object, wanted.principal());
        if (!ui.isConfirmed() && !withAnotherExpiry(held, wanted).isEmpty()) {
            return FormOutcome.goTo(ui.here());
        }
        permissions.update(caller, object, List.of(wanted));
        List<String> lines = new ArrayList<>();
        for (Privilege privilege : new TreeSet<>(wanted.add())) {
            boolean same = held.stream()
                    .anyMatch(grant ->
                            grant.privilege() == privilege && Objects.equals(grant.expiresAt(), wanted.expiresAt()));
            lines.add(
                    same
                            ? heldAlready(wanted, privilege)
                            : "Granted " + privilege + " on " + object.phrase() + ", "
                                    + GrantWording.ending(wanted.expiresAt()) + ", to " + wanted.principal() + ".");
        }
        return FormOutcome.of(effectOf(caller, object, wanted.principal(), wanted.add()), FormOutcome.Tone.GOOD, lines);
    }

    private static String heldAlready(GrantChange wanted, Privilege privilege) {
        return wanted.principal() + " held " + privilege + " here already."
                + (wanted.reason() == null ? "" : " It now has your reason.");
    }

    private static List<Grant> withAnotherExpiry(List<Grant> held, GrantChange wanted) {
        return held.stream()
                .filter(grant -> wanted.add().contains(grant.privilege())
                        && !Objects.equals(grant.expiresAt(), wanted.expiresAt()))
                .toList();
    }

    @GetMapping(GRANT)
    ModelAndView askToGrant(Caller caller, Ui ui) {
        Authorized object = gate.require(ui.meaning(caller), Operation.CHANGE_GRANTS, ui.object());
        GrantChange wanted = readGrant(ui);
        // Cancel leads back to the form with all that was typed.
        Question question =
                new Question("Grant this to " + wanted.principal() + "?", "Grant", ui.sameParamsAt("/ui/access"));
        if (addsUse(ui)) {
            AccessPlan plan = accessGrants.plan(caller, object.address(), wanted);
            describe(question, plan, wanted);
            addImpact(
                    question,
                    caller,
                    plan.steps().stream()
                            .filter(AccessPlan.Step::changesAGrant)
                            .map(step -> new GrantBatchService.Item(
                                    step.on(),
                                    new GrantChange(plan.principal(), Set.of(step.privilege()), Set.of(), null, null)))
                            .toList());
        } else {
            String names = String.join(", ", GrantChange.privilegeNames(wanted.add()));
            List<String> before =
                    withAnotherExpiry(permissions.heldBy(caller, object.address(), wanted.principal()), wanted).stream()
                            .map(grant -> grant.privilege() + ", " + GrantWording.ending(grant.expiresAt()))
                            .toList();
            question.say("This grants " + names + " on " + object.address().phrase() + ", "
                            + GrantWording.ending(wanted.expiresAt()) + ".")
                    .list("That replaces the expiry of what is held now:", before);
            addImpact(question, caller, List.of(new GrantBatchService.Item(object.address(), wanted)));
        }
        return question.about(Ui.OBJECT_ID, object.id()).harmless().page(ui);
    }

    private void addImpact(Question question, Caller caller, List<GrantBatchService.Item> changes) {
        ImpactFinder.Impact impact = impacts.of(caller, changes);
        question.list(
                        "Who gains what:",
                        impact.gains().stream().map(GrantWording::describe).toList())
                .list(
                        "Who loses what:",
                        impact.losses().stream().map(GrantWording::describe).toList());
        if (impact.truncated()) {
            question.say("The change reaches further than was looked at, so it may affect more.");
        }
    }

    private static void describe(Question question, AccessPlan plan, GrantChange wanted) {
        question.list("This grants:", GrantWording.withOutcome(plan, Outcome.GRANTED))
                .list(
                        "These are held for longer now, and are shortened:",
                        GrantWording.withOutcome(plan, Outcome.SHORTENED));
        if (plan.steps().stream().noneMatch(AccessPlan.Step::changesAGrant)) {
            question.say("This adds no privilege.");
        }
        question.list(
                "The new USE privileges also make other grants work, so that:",
                plan.sideEffects().openings().stream()
                        .map(GrantWording::describe)
                        .toList());
        if (plan.sideEffects().truncated()) {
            question.say("They may open more than could be listed.");
        }
        GrantWording.shortfalls(plan, wanted.expiresAt()).forEach(question::say);
    }

    @GetMapping(REVOKE)
    ModelAndView askToRevoke(Caller caller, Ui ui) {
        Authorized object = gate.require(ui.meaning(caller), Operation.CHANGE_GRANTS, ui.object());
        GrantChange revoke = readRevoke(ui);
        Grant shown = grantShown(caller, ui, revoke);
        LossPlanner.Loss loss = losses.ofRevoke(caller, object.address(), revoke);
        Question question = new Question(
                        "Revoke this from " + shown.principal() + "?", "Revoke", Ui.access(object.address()))
                .list(
                        "These grants end with the next request:",
                        loss.ended().stream().map(GrantWording::describe).toList())
                .list(
                        shown.principal() + " keeps access in another way:",
                        loss.remaining().stream().map(GrantWording::describe).toList());
        if (loss.truncated()) {
            question.say("There are more grants than were looked at, so other ways in may remain.");
        } else if (loss.remaining().isEmpty()) {
            question.say("No other grant gives " + shown.principal()
                    + " the same. Members of a group keep what they hold themselves.");
        }
        Set<Privilege> ended = loss.ended().stream().map(GrantPath::privilege).collect(Collectors.toSet());
        addImpact(
                question,
                caller,
                List.of(new GrantBatchService.Item(
                        object.address(), new GrantChange(revoke.principal(), Set.of(), ended, null, null))));
        return question.say("Keys that were already handed out work until they expire.")
                .withField("reason", "Reason, for the grants table")
                .about(Ui.OBJECT_ID, object.id())
                .about(GRANT_ID, shown.id())
                .page(ui);
    }

    @PostMapping(REVOKE)
    ModelAndView revoke(Caller caller, Ui ui) {
        return forms.submitIfConfirmed(caller, ui, () -> {
            Address object = ui.object();
            GrantChange revoke = readRevoke(ui);
            Grant shown = grantShown(ui.meaning(caller), ui, revoke);
            List<String> ended = losses.ofRevoke(caller, object, revoke).ended().stream()
                    .map(path -> path.privilege().toString())
                    .toList();
            permissions.update(ui.meaning(caller), object, List.of(revoke));
            return FormOutcome.done(
                    effectOf(caller, object, revoke.principal(), revoke.remove()),
                    "Revoked " + String.join(", ", ended) + " on " + object.phrase() + " from " + shown.principal()
                            + ".");
        });
    }

    private static GrantChange readRevoke(Ui ui) {
        Privilege privilege = Privilege.parseFor(ui.object().kind(), ui.parameter("privilege"));
        return new GrantChange(
                Name.ofPrincipal(ui.parameter("principal")),
                Set.of(),
                Set.of(privilege),
                ui.optionalLabel("reason"),
                null);
    }

    /** Finds the grant that the form is about. Another principal may have taken the name since, and must not lose its own. */
    private Grant grantShown(Caller caller, Ui ui, GrantChange revoke) {
        return permissions.heldBy(caller, ui.object(), revoke.principal()).stream()
                .filter(grant -> revoke.remove().contains(grant.privilege()))
                .filter(grant -> ui.parameter(GRANT_ID).isEmpty() || ui.has(GRANT_ID, String.valueOf(grant.id())))
                .findFirst()
                .orElseThrow(() -> new Failure(
                        ErrorCode.NOT_FOUND, "This grant has ended, or has been replaced, since you were shown it."));
    }

    /** Returns the page that says what the principal can do now. The caller may just have revoked its own right to look. */
    private String effectOf(Caller caller, Address object, Name principal, Set<Privilege> privileges) {
        if (gate.lookUpIfThere(caller, object)
                .filter(found -> found.permits(Operation.READ_GRANTS))
                .isEmpty()) {
            return Ui.HOME;
        }
        return GrantWording.accessGivenBy(privileges, object.kind())
                .map(action -> Ui.link(
                        "/ui/access",
                        "type",
                        object.kind(),
                        "name",
                        object,
                        "why",
                        principal,
                        "action",
                        action.name().toLowerCase(Locale.ROOT)))
                .orElse(Ui.access(object));
    }
}
