package io.keydesk.cli.access;

import io.keydesk.cli.http.Http;
import io.keydesk.cli.shell.Column;
import io.keydesk.cli.shell.Securable;
import io.keydesk.cli.shell.Shell;
import io.keydesk.cli.shell.Span;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(description = "Lists every person and service that can read, write or manage an object, and by which grants.")
public final class WhoCan implements Runnable {
    private final Shell shell;

    @Parameters(paramLabel = "OBJECT")
    String name = "";

    @Mixin
    final Question question = new Question();

    public WhoCan(Shell shell) {
        this.shell = shell;
    }

    @Override
    public void run() {
        String path = Http.query(
                "/access" + Securable.of(question.type, name).path(),
                "action",
                question.action,
                "as_of",
                Span.ago(question.asOf));
        shell.list(
                shell.server().own().all(path, "principals").toList(),
                Column.of("principal"),
                Column.of("type", "principal_type"),
                new Column("via", Reasons::all));
    }
}
