package io.keydesk.cli.discovery;

import io.keydesk.cli.http.Http;
import io.keydesk.cli.http.Json;
import io.keydesk.cli.shell.Column;
import io.keydesk.cli.shell.Shell;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(description = "Finds objects by their names, columns, comments and owners, best match first.")
public final class Search implements Runnable {
    private final Shell shell;

    @Parameters(paramLabel = "WORD", arity = "1..*", description = "Each must occur.")
    List<String> words = new ArrayList<>();

    @Option(names = "--limit", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    int limit = 25;

    public Search(Shell shell) {
        this.shell = shell;
    }

    @Override
    public void run() {
        JsonNode page =
                shell.server().own().get(Http.query("/search", "q", String.join(" ", words), "max_results", limit));
        shell.list(
                Json.list(page, "results"),
                Column.of("name", "securable"),
                Column.of("type", "securable_type"),
                Column.of("matched"),
                Column.of("comment"));
        if (page.hasNonNull("next_page_token")) {
            shell.terminal().warn("There are more: add a word, or raise --limit.");
        }
    }
}
