package io.keydesk.cli.discovery;

import io.keydesk.cli.http.Http;
import io.keydesk.cli.http.Json;
import io.keydesk.cli.http.Problem;
import io.keydesk.cli.shell.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

@Command(description = "Sends OpenLineage events.")
public final class SendLineage implements Runnable {
    private final Shell shell;

    @Parameters(paramLabel = "FILE", arity = "1..*", description = "Each holds one event.")
    List<Path> files = new ArrayList<>();

    public SendLineage(Shell shell) {
        this.shell = shell;
    }

    @Override
    public void run() {
        List<JsonNode> events = files.stream().map(SendLineage::read).toList();
        Http root = shell.server().root();
        List<String> outputs = events.stream()
                .flatMap(event -> Json.texts(root.post("/api/v1/lineage", event), "outputs").stream())
                .distinct()
                .toList();
        shell.done(
                Json.object("outputs", outputs),
                outputs.isEmpty()
                        ? "No output is a table of this catalog."
                        : "Outputs: " + String.join(", ", outputs) + ".");
    }

    private static JsonNode read(Path file) {
        try {
            return Json.read(Files.readString(file).replaceFirst("^\uFEFF", ""));
        } catch (IOException | JacksonException e) {
            throw new Problem("Cannot read " + file + " as JSON in UTF-8.");
        }
    }
}
