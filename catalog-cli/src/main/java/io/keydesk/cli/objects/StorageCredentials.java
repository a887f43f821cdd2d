package io.keydesk.cli.objects;

import io.keydesk.cli.http.Json;
import io.keydesk.cli.shell.Column;
import io.keydesk.cli.shell.Shell;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "The same for the IAM roles that Keydesk may assume.")
public final class StorageCredentials extends Securables {
    public StorageCredentials(Shell shell) {
        super(shell, "storage credential", "/credentials");
    }

    @Command(description = "Lists those that you may see.")
    void list() {
        print("", Column.of("name"), Column.of("owner"), Column.of("role", "aws_iam_role"));
    }

    @Command(description = "Creates one. Its role's trust policy needs the external id that show prints.")
    void create(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--role-arn", paramLabel = "ARN", required = true, description = "The role.") String role,
            @Option(names = "--comment", paramLabel = "TEXT", description = "What it is for.") @Nullable
                    String comment) {
        post(name, Json.object("name", name, "aws_iam_role", Json.object("role_arn", role), "comment", comment));
    }
}
