package io.keydesk.cli.desk;

import io.keydesk.cli.policy.PolicyDescriber;
import io.keydesk.cli.shell.CommandContext;
import io.keydesk.cli.shell.OutputColumn;
import java.util.List;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** This class holds the option that the reports across many objects share, and prints their rows. */
final class ReportOptions {
    @Option(names = "--csv", description = "Prints CSV, row by row as it arrives.")
    boolean csv;

    void print(CommandContext context, String path, String field, OutputColumn... columns) {
        if (csv) {
            context.server().keydesk().downloadCsv(path, context.terminal().out());
        } else {
            List<JsonNode> rows =
                    context.server().keydesk().listAll(path, field).toList();
            context.printTable(rows, PolicyDescriber.withRestrictions(rows, columns));
        }
    }
}
