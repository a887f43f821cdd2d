package io.keydesk.cli.objects;

import io.keydesk.cli.shell.Column;
import io.keydesk.cli.shell.Shell;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "The same for volumes.")
public final class Volumes extends Securables {
    public Volumes(Shell shell) {
        super(shell, "volume", "/volumes");
    }

    @Command(description = "Lists those of a schema that you may see.")
    void list(@Parameters(paramLabel = "CATALOG.SCHEMA") String schema) {
        print(
                in(schema),
                Column.of("name"),
                Column.of("type", "volume_type"),
                Column.of("owner"),
                Column.of("location", "storage_location"));
    }

    @Command(description = "Creates a managed one, or with --location an external one.")
    void create(
            @Parameters(paramLabel = "CATALOG.SCHEMA.VOLUME") String name,
            @Option(names = "--location", paramLabel = "URL", description = "Its folder.") @Nullable String location,
            @Option(names = "--comment", paramLabel = "TEXT", description = "What it holds.") @Nullable
                    String comment) {
        post(
                name,
                named(
                        name,
                        "volume_type",
                        location == null ? "MANAGED" : "EXTERNAL",
                        "storage_location",
                        location,
                        "comment",
                        comment));
    }
}
