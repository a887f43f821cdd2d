package io.keydesk.api.console.desk;

import static java.util.Objects.requireNonNull;

import io.keydesk.api.console.page.FieldFailure;
import io.keydesk.api.console.page.FormOutcome;
import io.keydesk.api.console.page.FormSubmissions;
import io.keydesk.api.console.page.Question;
import io.keydesk.api.console.page.Ui;
import io.keydesk.api.console.page.Views;
import io.keydesk.authz.Authorized;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Operation;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Name;
import io.keydesk.core.PageRequest;
import io.keydesk.policy.Mask;
import io.keydesk.policy.PolicyService;
import io.keydesk.policy.PolicyText;
import io.keydesk.storage.KeyReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.ModelAndView;

/** Serves the forms that set and delete a policy. */
@Controller
class PolicyFormsController {
    private static final String SET = "/ui/policies/set";
    private static final String DELETE = "/ui/policies/delete";
    private static final String POLICY = "policy";

    /** A form sends the number of the version that its page showed in this parameter. A new policy's form sends none. */
    private static final String VERSION = "version";

    private static final int MAX_KEYS_NAMED = 20;

    private final Gate gate;
    private final PolicyService policies;
    private final KeyReport keys;
    private final FormSubmissions forms;

    PolicyFormsController(Gate gate, PolicyService policies, KeyReport keys, FormSubmissions forms) {
        this.gate = gate;
        this.policies = policies;
        this.keys = keys;
        this.forms = forms;
    }

    /** Returns the object that the request names, if it is of a kind that can have policies. */
    static Address holder(Ui ui) {
        if (!Ui.canHavePolicies(ui.object())) {
            throw Failure.invalid("Only catalogs, schemas and tables have policies.");
        }
        return ui.object();
    }

    /** A policy that has been deleted meanwhile gets the form for a new one, so that a refused form does not lose its input. */
    @GetMapping(SET)
    ModelAndView form(Caller caller, Ui ui) {
        Authorized object = gate.require(caller, Operation.SET_POLICY, holder(ui));
        Optional<PolicyService.Entry> policy = ui.parameter(POLICY).isEmpty() ? Optional.empty() : find(caller, ui);
        return Views.page(
                        "policy",
                        policy.map(found -> "Edit the policy " + found.name()).orElse("New policy"))
                .addObject("object", object.address())
                .addObject("objectId", object.id())
                .addObject("policy", policy.orElse(null))
                .addObject("text", policy.map(PolicyService.Entry::text).orElse(PolicyFields.BLANK))
                .addObject("masks", Mask.values());
    }

    @PostMapping(SET)
    ModelAndView set(Caller signedIn, Ui ui) {
        return forms.submit(signedIn, ui, () -> {
            Caller caller = ui.meaning(signedIn);
            Address object =
                    gate.require(caller, Operation.SET_POLICY, holder(ui)).address();
            Name name = ui.required(POLICY, Name::of);
            PolicyText text = PolicyFields.read(
                    ui, shown(caller, ui).map(PolicyService.Entry::text).orElse(PolicyFields.BLANK));
            try {
                return outcome(policies.set(caller, object, name, text), keys.pastPolicies(caller, object));
            } catch (Failure refusal) {
                throw PolicyFields.blame(refusal, text, part -> policies.dryRun(caller, object, name, part));
            }
        });
    }

    private static FormOutcome outcome(PolicyService.Outcome set, List<KeyReport.Key> live) {
        PolicyService.Entry policy = set.policy();
        List<String> lines = new ArrayList<>();
        lines.add(
                set.changed()
                        ? "Set the policy " + policy.name() + "."
                        : "The policy " + policy.name() + " said just that already.");
        lines.add(
                live.isEmpty()
                        ? "Nobody who is restricted here has a key on record that still opens a table's own folder."
                        : "A policy cannot call back keys. Those who are restricted here still hold "
                                + Ui.count(live.size(), "key") + " for tables' own folders, until "
                                + Ui.time(live.get(0).expiresAt()) + " UTC at the latest:");
        live.stream()
                .limit(MAX_KEYS_NAMED)
                .forEach(key -> lines.add(key.holder() + " can " + (key.write() ? "write " : "read ") + key.object()
                        + " until " + Ui.time(key.expiresAt()) + " UTC."));
        if (live.size() > MAX_KEYS_NAMED) {
            lines.add("Live keys, under Security, has the other " + Ui.count(live.size() - MAX_KEYS_NAMED) + ".");
        }
        return FormOutcome.of(
                Ui.policies(policy.object()), live.isEmpty() ? FormOutcome.Tone.GOOD : FormOutcome.Tone.NOTE, lines);
    }

    @GetMapping(DELETE)
    ModelAndView askToDelete(Caller caller, Ui ui) {
        Authorized object = gate.require(ui.meaning(caller), Operation.DELETE_POLICY, holder(ui));
        PolicyService.Entry policy = policies.get(caller, object.address(), Name.of(ui.parameter(POLICY)));
        Question question = new Question(
                        "Delete the policy " + policy.name() + "?", "Delete", Ui.policies(object.address()))
                .say("It stands on the " + object.address().phrase() + ".")
                .list(
                        "These then see all that it hides, as far as their grants and the other policies allow:",
                        requireNonNull(policy.text().to()));
        if (Mask.HASH.name().equals(policy.text().mask())) {
            question.say("Its key for HASH is lost, so a new policy gives other hashes.");
        }
        return question.about(Ui.OBJECT_ID, object.id())
                .about(VERSION, policy.number())
                .page(ui);
    }

    @PostMapping(DELETE)
    ModelAndView delete(Caller signedIn, Ui ui) {
        return forms.submitIfConfirmed(signedIn, ui, () -> {
            Caller caller = ui.meaning(signedIn);
            Address object =
                    gate.require(caller, Operation.DELETE_POLICY, holder(ui)).address();
            Name name = shown(caller, ui).map(PolicyService.Entry::name).orElseGet(() -> Name.of(ui.parameter(POLICY)));
            policies.delete(caller, object, name);
            return FormOutcome.done(Ui.policies(object), "Deleted the policy " + name + ".");
        });
    }

    /** Returns the policy that the form is about. It refuses any version but the one that the form's page showed. */
    private Optional<PolicyService.Entry> shown(Caller caller, Ui ui) {
        Optional<PolicyService.Entry> present = find(caller, ui);
        if (ui.parameter(VERSION)
                .equals(present.map(policy -> String.valueOf(policy.number())).orElse(""))) {
            return present;
        }
        throw ui.parameter(VERSION).isEmpty()
                ? new FieldFailure(
                        POLICY, "A policy of this name stands here already. Edit that one, or choose another name.")
                : new Failure(
                        ErrorCode.ABORTED,
                        "This policy has been changed or deleted since you were shown it. Nothing was changed.");
    }

    private Optional<PolicyService.Entry> find(Caller caller, Ui ui) {
        Name name = Name.of(ui.parameter(POLICY));
        return policies.list(caller, ui.object(), /* withEnded= */ false, PageRequest.ALL).items().stream()
                .filter(policy ->
                        policy.object().equals(ui.object()) && policy.name().equals(name))
                .findFirst();
    }
}
