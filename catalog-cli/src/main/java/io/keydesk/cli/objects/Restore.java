package io.keydesk.cli.objects;

import io.keydesk.cli.http.Json;
import io.keydesk.cli.shell.Securable;
import io.keydesk.cli.shell.Shell;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(description = "Brings a dropped object back, with its grants.")
public final class Restore implements Runnable {
    private final Shell shell;

    @Parameters(paramLabel = "NAME_OR_ID")
    String name = "";

    @Option(names = "--as", paramLabel = "NEW_NAME", description = "If its name has been taken.")
    @Nullable
    String newName;

    public Restore(Shell shell) {
        this.shell = shell;
    }

    @Override
    public void run() {
        JsonNode back = shell.server()
                .own()
                .post(Trash.path(shell.server(), name) + "/restore", Json.object("new_name", newName));
        shell.done(back, "Restored " + Securable.of(back) + ".");
    }
}
