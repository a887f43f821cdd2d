package io.keydesk.cli.access;

import static java.util.Objects.requireNonNullElse;

import io.keydesk.cli.http.Json;
import io.keydesk.cli.shell.Column;
import io.keydesk.cli.shell.Securable;
import io.keydesk.cli.shell.Shell;
import io.keydesk.cli.shell.Span;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(description = "Explains, step by step, why someone is allowed or refused.")
public final class Why implements Runnable {
    private final Shell shell;

    @Parameters(index = "0", paramLabel = "OBJECT")
    String name = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "PRINCIPAL", description = "Default: you.")
    @Nullable
    String principal;

    @Mixin
    final Question question = new Question();

    public Why(Shell shell) {
        this.shell = shell;
    }

    @Override
    public void run() {
        Securable object = Securable.of(question.type, name);
        JsonNode why =
                Reasons.explain(shell.server(), object, principal, question.action.name(), Span.ago(question.asOf));
        shell.answer(why, out -> {
            out.say(requireNonNullElse(principal, "You") + (why.path("allowed").asBoolean(false) ? " can " : " cannot ")
                    + question.action.name().toLowerCase(Locale.ROOT) + " " + object
                    + (why.path("active").asBoolean(true) ? "." : ": the account is deactivated."));
            out.table(
                    Json.list(why, "steps"),
                    Column.of("needs"),
                    Column.of("on"),
                    new Column("held", step -> step.path("held").asBoolean(false) ? "yes" : "NO"),
                    new Column("via", Reasons::all));
            Reasons.keys(why).ifPresent(out::say);
        });
    }
}
