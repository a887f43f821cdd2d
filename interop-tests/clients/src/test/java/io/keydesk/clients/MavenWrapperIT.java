package io.keydesk.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Run;
import io.keydesk.rig.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** mvnw, with stand-ins for an installed Maven and for the Apache archive. */
class MavenWrapperIT {
    private final Path home = Scratch.folder("mvnw");
    private final Path archive = home.resolve("archive/3.9.16/binaries/apache-maven-3.9.16-bin.tar.gz");

    @BeforeEach
    void publishAMaven() throws Exception {
        script(home.resolve("apache-maven-3.9.16/bin/mvn"), "echo downloaded \"$@\"");
        Files.createDirectories(archive.getParent());
        Run.expect(0, Map.of(), "tar", "-czf", archive.toString(), "-C", home.toString(), "apache-maven-3.9.16");
        Files.writeString(
                Path.of(archive + ".sha512"),
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-512").digest(Files.readAllBytes(archive))));
    }

    private static void script(Path file, String body) throws IOException {
        Files.createDirectories(file.getParent());
        Files.setPosixFilePermissions(
                Files.writeString(file, "#!/bin/sh\n" + body + "\n"), PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    private String mvnw(int status, String installed) throws IOException {
        script(home.resolve("installed/mvn"), "echo Apache Maven " + installed + " \"$@\"");
        return Run.expect(
                status,
                Map.of(
                        "PATH",
                        home.resolve("installed") + ":" + System.getenv("PATH"),
                        "XDG_CACHE_HOME",
                        home.resolve("cache").toString(),
                        "KEYDESK_MAVEN_ARCHIVE",
                        "file://" + home.resolve("archive")),
                Run.project("mvnw"),
                "verify");
    }

    @ParameterizedTest
    @CsvSource({"3.8.7, 3.8.7 verify", "3.10.0, 3.10.0 verify", "3.8.6, downloaded verify"})
    void anInstalledMavenIsUsedIfItIsNewEnough(String installed, String expected) throws IOException {
        assertThat(mvnw(0, installed)).contains(expected);
    }

    @Test
    void aDamagedDownloadIsNotRun() throws IOException {
        Files.writeString(archive, "damaged");
        assertThat(mvnw(1, "3.6.3")).contains("SHA-512").doesNotContain("downloaded verify");
    }
}
