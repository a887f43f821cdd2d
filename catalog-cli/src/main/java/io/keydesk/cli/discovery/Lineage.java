package io.keydesk.cli.discovery;

import io.keydesk.cli.http.Http;
import io.keydesk.cli.http.Json;
import io.keydesk.cli.shell.Column;
import io.keydesk.cli.shell.Shell;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(description = "Shows what a table was made from, and what was made from it.")
public final class Lineage implements Runnable {
    private final Shell shell;

    @Parameters(paramLabel = "TABLE")
    String table = "";

    @Option(
            names = "--direction",
            paramLabel = "DIRECTION",
            description = "upstream, downstream or both (the default).")
    @Nullable
    String direction;

    @Option(names = "--depth", paramLabel = "N", description = "From 1 to 20. Default: 3.")
    @Nullable
    Integer depth;

    public Lineage(Shell shell) {
        this.shell = shell;
    }

    @Override
    public void run() {
        JsonNode graph = shell.server()
                .own()
                .get(Http.query("/lineage/" + Http.encode(table), "direction", direction, "depth", depth));
        shell.list(
                Json.list(graph, "edges"),
                end("from"),
                end("to"),
                Column.of("job"),
                Column.of("last_seen"),
                new Column(
                        "columns",
                        edge -> Json.list(edge, "columns").stream()
                                .map(column -> Json.text(column, "from") + " > " + Json.text(column, "to"))
                                .collect(Collectors.joining(", "))));
        if (graph.path("truncated").asBoolean(false)) {
            shell.terminal().warn("There are more edges than one answer holds: lower --depth.");
        }
    }

    private static Column end(String field) {
        return new Column(
                field,
                edge -> edge.hasNonNull(field)
                        ? Json.text(edge, field)
                        : "(hidden " + Json.text(edge, field + "_gap") + ")");
    }
}
