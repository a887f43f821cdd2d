package io.keydesk.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs a command in a folder of its own. */
public final class Run {
    private Run() {}

    public static Child start(Map<String, String> environment, String... command) {
        return Child.start(List.of(command), environment, Scratch.folder("run").resolve("output.log"));
    }

    /** Returns the output of a command that must end with this status. */
    public static String expect(int status, Map<String, String> environment, String... command) {
        Child child = start(environment, command);
        int actual = child.exitStatus();
        if (actual != status) {
            throw new AssertionError("Wanted status " + status + " but got " + actual + ":\n" + child.output());
        }
        return child.output();
    }

    /** A PATH on which only these programs are found. */
    public static String pathWith(String... programs) throws IOException {
        Path folder = Scratch.folder("path");
        for (String program : programs) {
            Files.createSymbolicLink(
                    folder.resolve(program), Child.program(program).orElseThrow());
        }
        return folder.toString();
    }

    public static String project(String path) {
        return Path.of(System.getProperty("keydesk.root", ""))
                .resolve(path)
                .toAbsolutePath()
                .toString();
    }
}
