package io.keydesk.clients;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.Run;
import io.keydesk.rig.Scratch;
import io.keydesk.rig.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** bin/demo and the tutorial, as a new user runs them. */
class DemoIT {
    private static final String DEMO = Run.project("bin/demo");
    private static final String NEXT_STEP = "@next-step@";

    /**
     * conda-forge's build of httpfs is not signed, and a test must download no other. The tutorial notes the time in whole
     * seconds, so a second must pass between its grant and that note, as it does for any reader.
     */
    private static final String READERS_SHELL = """
            cd "$CHECKOUT" || exit
            duckdb() { command duckdb -unsigned -init /dev/null -cmd 'set autoinstall_known_extensions = false' "$@"; }
            date() { sleep 1; command date "$@"; }
            """;

    private final String port = String.valueOf(Child.freePort());

    @Test
    void itWalksThroughKeepsRunningForTheTutorialAndStopsAll() throws IOException {
        Tools.need("MinIO", Child.program("minio"));
        Child demo = Run.start(Map.of(), DEMO, "--port", port);
        demo.await(() -> demo.output().contains("export ANALYST="));
        assertThat(demo.output())
                .contains(
                        "-> 401",
                        "-> 403",
                        "1,000 rows",
                        "nyc.taxi.payroll -> the store answered HTTP 403",
                        "study finished")
                .doesNotContain("Left out");
        Matcher token = Pattern.compile("export ADMIN=(\\S+)").matcher(demo.output());
        assertThat(token.find()).isTrue();
        new Api("http://127.0.0.1:" + port, token.group(1), "")
                .get("/tables/nyc.taxi.trips")
                .ok();
        assertThat(Run.expect(1, Map.of(), DEMO, "--port", port)).contains("is taken", "bin/demo --port");
        // Without DuckDB only the tutorial is skipped, at the end, so that the other checks still run.
        Optional<Path> duckdb = Child.program("duckdb");
        if (duckdb.isPresent()) {
            followTheTutorial(demo.output());
        }

        List<ProcessHandle> parts = demo.descendants();
        demo.close();
        assertThat(parts).hasSize(2).noneMatch(ProcessHandle::isAlive);
        Tools.need("DuckDB", duckdb);
    }

    /** Runs the page's commands in one shell, as a reader does, and compares what each block prints with the page. */
    private static void followTheTutorial(String demoOutput) throws IOException {
        List<Manual.Step> page = Manual.steps("tutorial.md");
        assertThat(page.get(0).commands()).isEqualTo("bin/demo\n");
        List<Manual.Step> steps = page.subList(1, page.size());
        assertThat(steps).anyMatch(step -> step.output().contains("VEND_READ"));

        String pasted =
                demoOutput.lines().filter(line -> line.startsWith("export ")).collect(joining("\n", "", "\n"));
        String commands = steps.stream().map(Manual.Step::commands).collect(joining("echo " + NEXT_STEP + "\n"));
        String output =
                Run.expect(0, Map.of("CHECKOUT", Run.project(".")), "bash", "-c", READERS_SHELL + pasted + commands);

        List<String> printed = List.of(output.split(NEXT_STEP + "\n", -1));
        assertThat(printed).as(output).hasSameSizeAs(steps);
        for (int i = 0; i < steps.size(); i++) {
            assertThat(withoutTimes(printed.get(i)))
                    .as(steps.get(i).commands())
                    .isEqualTo(withoutTimes(steps.get(i).output()));
        }
    }

    private static String withoutTimes(String output) {
        return output.replaceAll("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z", "TIME").strip();
    }

    @Test
    @Tag("soak")
    void withOnceItExitsAfterTheWalkThrough() {
        Tools.need("MinIO", Child.program("minio"));
        assertThat(Run.expect(0, Map.of(), DEMO, "--once", "--port", port))
                .contains("study finished")
                .doesNotContain("Still running");
    }

    @Test
    @Tag("soak")
    void withoutMinioOrCondaItSaysWhatItLeavesOut() throws IOException {
        assertThat(Run.expect(0, withoutMinioOrConda(), DEMO, "--once", "--port", port))
                .contains("uses local folders", "Left out", "1,000 rows", "study finished");
    }

    @Test
    @Tag("soak")
    void withPoliciesTwoAnalystsGetDifferentRows() {
        Tools.need("MinIO", Child.program("minio"));
        assertThat(showPolicies(Map.of()))
                .contains("the store answered HTTP 403")
                .doesNotContain("Left out");
    }

    @Test
    @Tag("soak")
    void policiesAreShownWithoutMinioToo() throws IOException {
        assertThat(showPolicies(withoutMinioOrConda())).contains("uses local folders", "Left out");
    }

    private String showPolicies(Map<String, String> environment) {
        String output = Run.expect(0, environment, DEMO, "--policies", "--once", "--port", port);
        assertThat(output)
                .contains("-> 503", "Built a copy of nyc.taxi.payments", "-> 403")
                .doesNotContain("Still running");
        String[] results = output.split("SELECT \\* FROM nyc.taxi.payments", -1);
        assertThat(results).as(output).hasSize(4);
        assertThat(results[1]).contains("Brooklyn", "Queens", "Bronx", "0000-0000-1731");
        assertThat(results[2]).contains("Brooklyn", "****1731").doesNotContain("Queens", "Bronx", "0000-");
        assertThat(results[3]).contains("Queens", "****2462").doesNotContain("Brooklyn", "Bronx", "0000-");
        return output;
    }

    /** The worker needs chmod, because Hadoop runs it for each local file that it writes. */
    private static Map<String, String> withoutMinioOrConda() throws IOException {
        return Map.of(
                "PATH",
                Run.pathWith("bash", "dirname", "sed", "tr", "find", "chmod"),
                "JAVA_HOME",
                System.getProperty("java.home"),
                "KEYDESK_TOOLS",
                Scratch.folder("tools").toString());
    }
}
