package io.keydesk.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.Run;
import io.keydesk.rig.Scratch;
import io.keydesk.rig.Tools;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** bin/demo, as a new user runs it. */
class DemoIT {
    private static final String DEMO = Run.project("bin/demo");

    private final String port = String.valueOf(Child.freePort());

    @Test
    void itWalksThroughKeepsRunningStopsAllAndWorksAgain() {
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

        List<ProcessHandle> parts = demo.descendants();
        demo.close();
        assertThat(parts).hasSize(2).noneMatch(ProcessHandle::isAlive);
        assertThat(Run.expect(0, Map.of(), DEMO, "--once", "--port", port))
                .contains("study finished")
                .doesNotContain("Still running");
    }

    @Test
    @Tag("soak")
    void withoutMinioOrCondaItSaysWhatItLeavesOut() throws IOException {
        Map<String, String> bare = Map.of(
                "PATH",
                Run.pathWith("bash", "dirname", "sed", "tr", "find"),
                "JAVA_HOME",
                System.getProperty("java.home"),
                "KEYDESK_TOOLS",
                Scratch.folder("tools").toString());
        assertThat(Run.expect(0, bare, DEMO, "--once", "--port", port))
                .contains("uses local folders", "Left out", "1,000 rows", "study finished");
    }
}
