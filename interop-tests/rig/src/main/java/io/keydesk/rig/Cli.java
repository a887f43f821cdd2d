package io.keydesk.rig;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The built command line, run in a folder of its own with nothing of the user's settings. */
public record Cli(Path home, Map<String, String> environment, String input) {
    private static final Path JAR = Path.of("catalog-cli/target/catalog-cli.jar");

    /** What a command printed, and how it ended. */
    public record Result(int status, String out, String err) {
        public Result expect(int wanted) {
            if (status != wanted) {
                throw new AssertionError("Wanted status " + wanted + " but got " + status + ":\n" + out + err);
            }
            return this;
        }
    }

    public static Cli as(Api caller) {
        return new Cli(
                Scratch.folder("cli"),
                Map.of("KEYDESK_URL", caller.url(), "KEYDESK_TOKEN", requireNonNullElse(caller.token(), "")),
                "");
    }

    public Cli with(String variable, String value) {
        Map<String, String> more = new HashMap<>(environment);
        more.put(variable, value);
        return new Cli(home, more, input);
    }

    public Cli typing(String text) {
        return new Cli(home, environment, text);
    }

    /** The output of a command that must succeed. */
    public String ok(String... arguments) {
        return run(arguments).expect(0).out();
    }

    public JsonNode json(String... arguments) {
        return JsonMapper.shared()
                .readTree(ok(
                        Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray(String[]::new)));
    }

    /** What a command that must fail says, which is one line on stderr and nothing else. */
    public String fails(int status, String... arguments) {
        Result result = run(arguments).expect(status);
        if (!result.out().isEmpty() || result.err().lines().count() != 1) {
            throw new AssertionError("Wanted one line on stderr but got " + result);
        }
        return result.err();
    }

    public Result run(String... arguments) {
        try {
            Path files = Scratch.folder("output");
            Process process = builder(arguments)
                    .redirectInput(Files.writeString(files.resolve("in"), input).toFile())
                    .redirectOutput(files.resolve("out").toFile())
                    .redirectError(files.resolve("err").toFile())
                    .start();
            Scratch.closeAtExit(process::destroyForcibly);
            int status = process.onExit().orTimeout(3, TimeUnit.MINUTES).join().exitValue();
            return new Result(status, Files.readString(files.resolve("out")), Files.readString(files.resolve("err")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For a command that waits for something. */
    public Child start(String... arguments) {
        return start(builder(arguments));
    }

    private Child start(ProcessBuilder builder) {
        return Child.start(builder.command(), builder.environment(), home.resolve(Site.unique("log")));
    }

    /** No server listens there. */
    private static void rehearse(List<String> program) {
        Cli cli = as(new Api("http://127.0.0.1:" + Child.freePort(), "none", ""));
        cli.start(cli.builder(program, "whoami")).exitStatus();
    }

    private ProcessBuilder builder(String... arguments) {
        return builder(ClassArchive.arguments(JAR, Cli::rehearse), arguments);
    }

    private ProcessBuilder builder(List<String> program, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.of(List.of(Child.java()), Child.SHORT_LIVED, program, List.of(arguments))
                                .flatMap(List::stream)
                                .toList())
                .directory(home.toFile());
        builder.environment().clear();
        builder.environment()
                .putAll(Map.of(
                        "HOME",
                        home.toString(),
                        "XDG_CONFIG_HOME",
                        "",
                        "LC_ALL",
                        "C.UTF-8",
                        "AWS_EC2_METADATA_DISABLED",
                        "true"));
        builder.environment().putAll(environment);
        return builder;
    }
}
