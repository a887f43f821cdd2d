package io.keydesk.api.console;

import static java.util.Objects.requireNonNullElse;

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
import io.keydesk.core.Kind;
import io.keydesk.core.PageRequest;
import io.keydesk.health.Reconciliation;
import io.keydesk.health.ReconciliationService;
import io.keydesk.health.Remedy;
import io.keydesk.health.TableHealthService;
import jakarta.servlet.http.HttpServletResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.ModelAndView;

/** Serves a table's health, and the scans of a catalog or schema with their repairs. */
@Controller
class HealthPageController {
    private static final String RECONCILE = "/ui/reconcile";

    private final Gate gate;
    private final TableHealthService health;
    private final ReconciliationService reconciliations;
    private final FormSubmissions forms;

    HealthPageController(
            Gate gate, TableHealthService health, ReconciliationService reconciliations, FormSubmissions forms) {
        this.gate = gate;
        this.health = health;
        this.reconciliations = reconciliations;
        this.forms = forms;
    }

    /** Health has a page of its own because the check lists the table's files, and the table's page must not wait for that. */
    @GetMapping("/ui/health")
    ModelAndView health(Caller caller, Ui ui) {
        Authorized table =
                gate.require(caller, Operation.CHECK_HEALTH, Address.parse(Kind.TABLE, ui.parameter("name")));
        return Views.page("health", "Health of " + table.address())
                .addObject("object", table.address())
                .addObject("objectId", table.id())
                // The table's page would show the version as that of the caller's copy.
                .addObject("restricted", table.restriction().isPresent())
                .addObject("mayRefresh", TablePage.mayRefresh(table))
                .addObject("health", health.of(caller, table.address()));
    }

    @GetMapping(RECONCILE)
    ModelAndView reconciliation(Caller caller, Ui ui, HttpServletResponse response) {
        ModelAndView page = Views.page("reconcile", "Reconciliation");
        if (ui.parameter("id").isEmpty()) {
            return page.addObject("scans", reconciliations.list(caller, ui.page()));
        }
        ReconciliationService.Report report = reconciliations.get(caller, ui.id(), ui.page());
        if (report.scan().state() == Reconciliation.State.RUNNING) {
            response.setHeader("Refresh", "2");
        }
        return page.addObject("report", report);
    }

    @PostMapping(RECONCILE)
    ModelAndView reconcile(Caller caller, Ui ui) {
        return forms.submit(caller, ui, () -> {
            ReconciliationService.Report started = ui.required(
                    "within",
                    name -> reconciliations.start(
                            caller, Address.parse(name.contains(".") ? Kind.SCHEMA : Kind.CATALOG, name)));
            return FormOutcome.goTo(Ui.link(RECONCILE, "id", started.scan().id()));
        });
    }

    @GetMapping("/ui/apply")
    ModelAndView askToApply(Caller caller, Ui ui) {
        Address within =
                reconciliations.get(caller, ui.id(), PageRequest.of(1, null)).within();
        Question question =
                new Question("Apply these repairs in " + within + "?", "Apply", Ui.link(RECONCILE, "id", ui.id()));
        for (ReconciliationService.Reach reach : reachOfRepairs(caller, ui)) {
            List<String> named = new ArrayList<>(reach.first().stream()
                    .map(finding -> requireNonNullElse(finding.table(), finding.location()))
                    .toList());
            if (reach.findings() > named.size()) {
                named.add("and " + Ui.count(reach.findings() - named.size()) + " more");
            }
            question.list(describe(reach), named);
        }
        return question.say("A finding that no longer holds, or whose files have changed lately, is left alone.")
                .page(ui);
    }

    private static String describe(ReconciliationService.Reach reach) {
        return switch (reach.remedy()) {
            case DELETE_STORAGE ->
                "This deletes " + Ui.count(reach.findings(), "folder") + " with " + Ui.count(reach.bytes(), "byte")
                        + ", which nothing can bring back:";
            case DROP_CATALOG -> "This drops " + Ui.count(reach.findings(), "table") + " without any files:";
            case FIX_METADATA ->
                "This rebuilds the catalog's entry from the table's own metadata, for "
                        + Ui.count(reach.findings(), "finding") + ":";
        };
    }

    @PostMapping("/ui/apply")
    ModelAndView apply(Caller caller, Ui ui) {
        return forms.submit(caller, ui, () -> {
            long tried = findings(reachOfRepairs(caller, ui));
            if (!ui.isConfirmed()) {
                return FormOutcome.goTo(ui.here());
            }
            Set<Remedy> remedies = ui.each("remedy", Remedy::parse);
            reconciliations.apply(caller, ui.id(), remedies);
            long spared = findings(reconciliations.reachOf(caller, ui.id(), remedies));
            String sentence = "Of " + Ui.count(tried, "finding") + ", settled: " + Ui.count(tried - spared)
                    + ", spared: " + Ui.count(spared) + ". The outcome of each says what was done.";
            return FormOutcome.of(
                    Ui.link(RECONCILE, "id", ui.id()),
                    spared == 0 ? FormOutcome.Tone.GOOD : FormOutcome.Tone.NOTE,
                    List.of(sentence));
        });
    }

    private List<ReconciliationService.Reach> reachOfRepairs(Caller caller, Ui ui) {
        Set<Remedy> remedies = ui.each("remedy", Remedy::parse);
        if (remedies.isEmpty()) {
            throw new FieldFailure("remedy", "Choose at least one repair.");
        }
        List<ReconciliationService.Reach> reach = reconciliations.reachOf(caller, ui.id(), remedies);
        if (reach.isEmpty()) {
            throw new FieldFailure("remedy", "No finding that still stands is one that these repairs treat.");
        }
        return reach;
    }

    private static long findings(List<ReconciliationService.Reach> reach) {
        return reach.stream().mapToLong(ReconciliationService.Reach::findings).sum();
    }
}
