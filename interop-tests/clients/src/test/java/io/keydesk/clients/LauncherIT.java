package io.keydesk.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Child;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Run;
import io.keydesk.rig.Scratch;
import io.keydesk.rig.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Starts the server in the ways that shorten its start. Making a class archive takes half a minute, so those tests are long. */
class LauncherIT {
    private static final String LAUNCHER = Run.project("bin/keydesk-server");
    private static final String FROM_ARCHIVE = "io.keydesk.KeydeskServer source: shared objects file";

    private final Path home = Scratch.folder("launcher");
    private final Path classLog = home.resolve("classes.log");
    private final Site site = new Site(Child.freePort());

    private Child launch() {
        return Run.start(
                        Map.of(
                                "KEYDESK_TOOLS",
                                home.toString(),
                                "JAVA_OPTS",
                                "-Xmx300m -Xlog:class+load:file=" + classLog),
                        Stream.concat(Stream.of(LAUNCHER), site.flags().stream())
                                .toArray(String[]::new))
                .await(site.anonymous()::isReady);
    }

    @Test
    @Tag("soak")
    void theLauncherPreparesItsArchiveOnceAndBecomesTheServer() throws IOException {
        String schema;
        try (Child first = launch()) {
            schema = site.admin().newSchema();
            assertThat(first.output()).contains("Preparing the class archive", "AOT-processed", "PID " + first.pid());
        }
        try (Child second = launch()) {
            site.admin().get("/schemas/" + schema).ok();
            assertThat(second.output()).doesNotContain("Preparing");
            assertThat(Files.readString(classLog)).contains(FROM_ARCHIVE);
        }
    }

    @Test
    @Tag("soak")
    void theImageStartsFromItsArchive() throws IOException {
        Image image = Image.lastStage();
        image.runOwnSteps();
        try (Child server = image.run(
                        Map.of("JDK_JAVA_OPTIONS", "-Xlog:class+load:file=" + classLog, "SERVER_ADDRESS", "127.0.0.1"),
                        site.flags())
                .await(site.anonymous()::isReady)) {
            assertThat(server.output()).contains("AOT-processed");
            assertThat(Files.readString(classLog)).contains(FROM_ARCHIVE);
        }
    }

    @Test
    @Tag("soak")
    void aSettingThatChangesTheBeansIsHonoured() {
        try (Child server =
                site.with(List.of("--springdoc.api-docs.enabled=false")).start(Installation.JAR)) {
            assertThat(server.output()).doesNotContain("AOT-processed");
            site.anonymous().get(site.url() + "/v3/api-docs").expect(404);
        }
    }

    @Test
    void aMissingJarIsNamed() {
        try (Child launcher = Run.start(Map.of("KEYDESK_JAR", "none.jar"), LAUNCHER)) {
            assertThat(launcher.exitStatus()).isEqualTo(1);
            assertThat(launcher.output()).contains("There is no none.jar");
        }
    }
}
