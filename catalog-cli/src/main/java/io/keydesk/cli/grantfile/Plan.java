package io.keydesk.cli.grantfile;

import io.keydesk.cli.shell.Shell;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Shows how a catalog's grants differ from a file's, and changes nothing.")
public class Plan implements Runnable {
    private final Shell shell;

    @Parameters(paramLabel = "FILE", description = "As export writes it, or - for standard input.")
    String file = "";

    @Option(names = "--prune", description = "Revokes the grants that are not in the file.")
    boolean prune;

    public Plan(Shell shell) {
        this.shell = shell;
    }

    Difference difference() {
        return new Difference(shell, file);
    }

    @Override
    public void run() {
        difference().print(prune, false);
    }
}
