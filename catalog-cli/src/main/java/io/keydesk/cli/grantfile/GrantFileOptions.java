package io.keydesk.cli.grantfile;

import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** This class holds the arguments that plan and apply share. */
final class GrantFileOptions {
    @Parameters(paramLabel = "FILE", description = "As export writes it, or - for standard input.")
    String file = "";

    @Option(
            names = "--prune",
            description = "Revokes the grants, and removes the tags, policies and members, that are not in the file.")
    boolean prune;
}
