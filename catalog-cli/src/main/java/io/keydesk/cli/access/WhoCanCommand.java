package io.keydesk.cli.access;

import io.keydesk.cli.http.UrlSyntax;
import io.keydesk.cli.policy.PolicyDescriber;
import io.keydesk.cli.shell.CommandContext;
import io.keydesk.cli.shell.DurationConverter;
import io.keydesk.cli.shell.OutputColumn;
import io.keydesk.cli.shell.Securable;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(description = "Lists every person and service that can read, write or manage an object, and by which grants.")
public final class WhoCanCommand implements Runnable {
    private final CommandContext context;

    @Parameters(paramLabel = "OBJECT")
    String name = "";

    @Mixin
    final AccessQueryOptions query = new AccessQueryOptions();

    public WhoCanCommand(CommandContext context) {
        this.context = context;
    }

    @Override
    public void run() {
        String path = UrlSyntax.query(
                "/access" + Securable.of(query.type, name).path(),
                "action",
                query.action,
                "as_of",
                DurationConverter.resolveRelativeTime(query.asOf));
        List<JsonNode> rows =
                context.server().keydesk().listAll(path, "principals").toList();
        context.printTable(
                rows,
                PolicyDescriber.withRestrictions(
                        rows,
                        OutputColumn.of("principal"),
                        OutputColumn.of("type", "principal_type"),
                        new OutputColumn("via", AccessExplainer::describeGrants)));
    }
}
