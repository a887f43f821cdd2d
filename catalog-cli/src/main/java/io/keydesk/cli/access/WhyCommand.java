package io.keydesk.cli.access;

import static java.util.Objects.requireNonNullElse;

import io.keydesk.cli.http.Json;
import io.keydesk.cli.policy.PolicyDescriber;
import io.keydesk.cli.shell.CommandContext;
import io.keydesk.cli.shell.DurationConverter;
import io.keydesk.cli.shell.OutputColumn;
import io.keydesk.cli.shell.Securable;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(description = "Explains, step by step, why someone is allowed or refused.")
public final class WhyCommand implements Runnable {
    private final CommandContext context;

    @Parameters(index = "0", paramLabel = "OBJECT")
    String name = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "PRINCIPAL", description = "Default: you.")
    @Nullable
    String principal;

    @Mixin
    final AccessQueryOptions query = new AccessQueryOptions();

    public WhyCommand(CommandContext context) {
        this.context = context;
    }

    @Override
    public void run() {
        Securable object = Securable.of(query.type, name);
        JsonNode why = AccessExplainer.explain(
                context.server(), object, principal, query.action, DurationConverter.resolveRelativeTime(query.asOf));
        context.print(why, out -> {
            out.println(verdict(why, object));
            out.printTable(
                    Json.list(why, "steps"),
                    OutputColumn.of("needs"),
                    OutputColumn.of("on"),
                    new OutputColumn("held", step -> step.path("held").asBoolean(false) ? "yes" : "NO"),
                    new OutputColumn("via", AccessExplainer::describeGrants));
            describeRestriction(why).ifPresent(out::println);
            AccessExplainer.describeLiveKeys(why).ifPresent(out::println);
        });
    }

    private String verdict(JsonNode why, Securable object) {
        String who = requireNonNullElse(principal, "You");
        String can = why.path("allowed").asBoolean(false) ? " can " : " cannot ";
        String ending = why.path("active").asBoolean(true) ? "." : ": the account is deactivated.";
        return who + can + query.action.name().toLowerCase(Locale.ROOT) + " " + object + ending;
    }

    /** Returns empty if no policy restricts the principal. */
    private Optional<String> describeRestriction(JsonNode why) {
        String policies = PolicyDescriber.restrictions(why);
        if (policies.isEmpty()) {
            return Optional.empty();
        }
        boolean holdsAll = Json.list(why, "steps").stream()
                .allMatch(step -> step.path("held").asBoolean(false));
        String consequence = switch (query.action) {
            case READ -> "A restricted reader gets only a filtered copy.";
            case WRITE ->
                holdsAll
                        ? "No grant is missing: a restricted caller cannot write. To allow it, name the caller in the policy's except."
                        : "A restricted caller cannot write, and a grant is missing too.";
            case MANAGE -> "That limits reading and writing, and not managing.";
        };
        return Optional.of("Restricted by " + policies + ". " + consequence);
    }
}
