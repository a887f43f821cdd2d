package io.keydesk.cli.access;

import io.keydesk.cli.http.Http;
import io.keydesk.cli.shell.Column;
import io.keydesk.cli.shell.Shell;
import io.keydesk.cli.shell.Span;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Shows the grants table, now or as it was.")
public final class Grants implements Runnable {
    private final Shell shell;

    @Option(names = "--on", paramLabel = "OBJECT", description = "Only on this object.")
    @Nullable
    String on;

    @Option(
            names = "--within",
            paramLabel = "NAME",
            description = "Only on this catalog or schema, and on all that it holds.")
    @Nullable
    String within;

    @Option(names = "--to", paramLabel = "PRINCIPAL", description = "Only this one's own.")
    @Nullable
    String principal;

    @Option(names = "--privilege", paramLabel = "PRIVILEGE", description = "Only this one, or OWNER.")
    @Nullable
    String privilege;

    @Option(
            names = "--as-of",
            paramLabel = "TIME",
            description = "A date, an ISO-8601 time, or how long ago, such as 30d.")
    @Nullable
    String asOf;

    @Option(names = "--include-ended", description = "Also those that were revoked or have expired.")
    boolean includeEnded;

    @Option(names = "--csv", description = "Prints CSV.")
    boolean csv;

    public Grants(Shell shell) {
        this.shell = shell;
    }

    @Override
    public void run() {
        String path = Http.query(
                "/grants",
                "securable",
                on,
                "within",
                within,
                "principal",
                principal,
                "privilege",
                privilege,
                "as_of",
                Span.ago(asOf),
                "include_ended",
                includeEnded);
        if (csv) {
            shell.server().own().csv(path, shell.terminal().out());
            return;
        }
        shell.list(
                shell.server().own().all(path, "grants").toList(),
                Stream.of(
                                "principal",
                                "privilege",
                                "securable",
                                "granted_by",
                                "granted_at",
                                "expires_at",
                                "revoked_at",
                                "reason")
                        .filter(field -> includeEnded || asOf != null || !field.equals("revoked_at"))
                        .map(Column::of)
                        .toArray(Column[]::new));
    }
}
