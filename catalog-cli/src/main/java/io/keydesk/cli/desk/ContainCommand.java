package io.keydesk.cli.desk;

import io.keydesk.cli.http.Json;
import io.keydesk.cli.http.UrlSyntax;
import io.keydesk.cli.policy.PolicyDescriber;
import io.keydesk.cli.shell.CommandContext;
import io.keydesk.cli.shell.ExitStatus;
import io.keydesk.cli.shell.OutputColumn;
import io.keydesk.cli.shell.Securable;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
        description =
                "Shuts a user or service out, and says what it could read. The status is 3 if a key still works, or may.")
public final class ContainCommand implements Callable<Integer> {
    private final CommandContext context;

    @Parameters(paramLabel = "PRINCIPAL")
    String name = "";

    @Option(names = "--reason", paramLabel = "TEXT", required = true, description = "For the audit trail.")
    String reason = "";

    public ContainCommand(CommandContext context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        JsonNode done = context.server()
                .keydesk()
                .post("/principals/" + UrlSyntax.encode(name) + "/contain", Json.object("reason", reason));
        List<JsonNode> keys = Json.list(done, "keys");
        List<String> remedies = keys.stream()
                .filter(key -> key.hasNonNull("remedy"))
                .map(key -> Json.text(key, "remedy"))
                .distinct()
                .toList();
        boolean isWhole = Json.texts(done, "not_checked").isEmpty();
        context.print(done, out -> {
            List<JsonNode> couldRead = Json.list(done, "could_read");
            out.println(Json.text(done, "principal") + " is disabled, and its tokens and sessions have ended.");
            if (isWhole || !couldRead.isEmpty()) {
                out.println(couldRead.isEmpty() ? "It could read nothing." : "It could read:");
            }
            for (JsonNode object : couldRead) {
                String policies = PolicyDescriber.restrictions(object);
                out.println("  " + Securable.of(object) + (policies.isEmpty() ? "" : ", restricted by " + policies));
            }
            if (!keys.isEmpty()) {
                out.printTable(
                        keys,
                        OutputColumn.forFields(List.of("securable", "write", "access_key_id", "expires_at", "ended")));
            }
            if (isWhole || !remedies.isEmpty()) {
                out.println(
                        remedies.isEmpty() ? "It holds no key that still works." : "To end the keys that still work:");
            }
            remedies.forEach(remedy -> out.println("  " + remedy));
            Json.texts(done, "not_checked").forEach(out::println);
        });
        return ExitStatus.needsAttentionIf(!remedies.isEmpty() || !isWhole);
    }
}
