package io.keydesk.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Child;
import io.keydesk.rig.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs a command in a folder of its own. */
final class Run {
    private Run() {}

    static Child start(Map<String, String> environment, String... command) {
        return Child.start(List.of(command), environment, Scratch.folder("run").resolve("output.log"));
    }

    /** Returns the output of a command that must end with this status. */
    static String expect(int status, Map<String, String> environment, String... command) {
        Child child = start(environment, command);
        int actual = child.exitStatus();
        assertThat(actual).as(child.output()).isEqualTo(status);
        return child.output();
    }

    /** A PATH on which only these programs are found. */
    static String pathWith(String... programs) throws IOException {
        Path folder = Scratch.folder("path");
        for (String program : programs) {
            Files.createSymbolicLink(
                    folder.resolve(program), Child.program(program).orElseThrow());
        }
        return folder.toString();
    }

    static String project(String path) {
        return Path.of(path).toAbsolutePath().toString();
    }
}
