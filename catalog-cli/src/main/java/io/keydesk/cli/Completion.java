package io.keydesk.cli;

import io.keydesk.cli.shell.Shell;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(description = "Prints a completion script for bash and zsh.")
record Completion(Shell shell, CommandLine root) implements Runnable {
    @Override
    public void run() {
        shell.terminal().out().print(AutoComplete.bash("keydesk", root));
    }
}
