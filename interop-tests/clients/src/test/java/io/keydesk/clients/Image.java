package io.keydesk.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.Run;
import io.keydesk.rig.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import tools.jackson.databind.json.JsonMapper;

/** A stage of the Dockerfile, carried out without a container engine: a folder is its root, and the project is /src. */
final class Image {
    private final Path root = Scratch.folder("image");
    private final Map<String, String> environment = new HashMap<>();
    private final List<String> entryPoint = new ArrayList<>();
    private final List<String> ownSteps = new ArrayList<>();
    private String user = "root";

    /** The stage that a build without a target makes. */
    static Image lastStage() throws IOException {
        List<String> stages = dockerfile().stream()
                .filter(line -> line.startsWith("FROM "))
                .map(line -> line.substring(line.lastIndexOf(' ') + 1))
                .toList();
        return new Image(stages.get(stages.size() - 1));
    }

    Image(String stage) throws IOException {
        Files.createSymbolicLink(root.resolve("src"), Path.of("").toAbsolutePath());
        boolean inStage = false;
        boolean inBuild = false;
        for (String line : dockerfile()) {
            if (line.startsWith("FROM ")) {
                inStage = line.endsWith(" AS " + stage);
                inBuild = line.endsWith(" AS build");
            } else if (line.startsWith("RUN java ") && inBuild) {
                execute(line);
            } else if (inStage) {
                follow(line);
            }
        }
    }

    /** Runs the Java steps of the stage itself. They only make the class archive, and take long, so the constructor leaves them out. */
    void runOwnSteps() {
        ownSteps.forEach(this::execute);
    }

    private void execute(String line) {
        Run.expect(0, Map.of(), local(List.of(line.substring("RUN ".length()).split(" ", -1))));
    }

    private static List<String> dockerfile() throws IOException {
        return Files.readAllLines(Path.of("Dockerfile"));
    }

    private void follow(String line) throws IOException {
        String[] words = line.split(" ", -1);
        switch (words[0]) {
            case "COPY" -> {
                Files.createDirectories(Path.of(local(words[3])));
                Run.expect(0, Map.of(), "cp", "-R", local(words[2].replaceFirst("/$", "/.")), local(words[3]));
            }
            case "ENV" -> environment.put(words[1].split("=", 2)[0], words[1].split("=", 2)[1]);
            case "RUN" -> {
                if (words[1].equals("java")) {
                    ownSteps.add(line);
                }
            }
            case "USER" -> user = words[1];
            case "ENTRYPOINT" ->
                entryPoint.addAll(
                        List.of(JsonMapper.shared().readValue(line.substring(words[0].length()), String[].class)));
            default -> {}
        }
    }

    private String local(String word) {
        return word.equals("java")
                ? Child.java()
                : word.replaceFirst("^(@?|-XX:\\w+=)/", "$1" + Matcher.quoteReplacement(root + "/"));
    }

    private String[] local(List<String> command) {
        return command.stream().map(this::local).toArray(String[]::new);
    }

    String user() {
        return user;
    }

    Child run(Map<String, String> container, List<String> arguments) {
        Map<String, String> all = new HashMap<>(environment);
        all.putAll(container);
        List<String> command = new ArrayList<>(entryPoint);
        command.addAll(arguments);
        return Run.start(all, local(command));
    }

    /** Starts the server with a container's environment, moved to loopback and this folder, and waits for it. */
    Child serve(Map<String, String> container, int port) {
        Map<String, String> all = new HashMap<>(environment);
        all.putAll(container);
        assertThat(all.put("SERVER_ADDRESS", "127.0.0.1")).isEqualTo("0.0.0.0");
        all.put("SERVER_PORT", String.valueOf(port));
        all.put("KEYDESK_DATA_DIR", local(all.get("KEYDESK_DATA_DIR")));
        // Stands in for the memory limit, and starts faster.
        all.put("JDK_JAVA_OPTIONS", "-XX:MaxRAM=1g " + String.join(" ", Child.SHORT_LIVED));
        return Run.start(all, local(entryPoint)).await(new Api("http://127.0.0.1:" + port, null, "")::isReady);
    }
}
