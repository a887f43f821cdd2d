package io.keydesk.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Child;
import io.keydesk.rig.Release;
import io.keydesk.rig.Tools;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SmokeIT {
    @Test
    @Tag("soak")
    void everyRowRunsAgainstTheBuiltJar() {
        Tools.need("MinIO", Child.program("minio"));

        Outcome run = Outcome.of(
                "--database h2 --tables 100 --seconds 0.5 --rounds 1 --warm-up 0 --start-ups 1 --files 100 --review 50 --connections 4"
                        + " --java-option=" + String.join(" --java-option=", Child.SHORT_LIVED));

        assertThat(run.status()).as(run.err()).isZero();
        for (Row row : Row.values()) {
            assertThat(run.out()).containsPattern("\\| " + row + "( \\(.*\\))? \\| h2, 100 tables \\| \\d");
        }
        assertThat(run.out())
                .contains("| iceberg-load | Iceberg fixture", "| iceberg-commit | Iceberg fixture")
                .containsPattern("(?m)^\\| h2, 100 tables \\| \\S+ \\| [\\d.]+ \\| [\\d.]+ \\| [\\d,.]+ \\|$")
                .containsPattern("get / liveness: .* (met|missed) \\|");
    }

    @Test
    @Tag("soak")
    void aBaselineTakesTurnsWithTheBuiltJar() {
        Tools.need("MinIO", Child.program("minio"));
        Release release = Release.all().get(0);

        Outcome run = Outcome.of("--database h2 --tables 100 --seconds 0.2 --rounds 2 --warm-up 1 --connections 4"
                + " --baseline " + Tools.need("The released commit " + release, release.jar()));

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.err().lines().filter(line -> line.contains(" get ") && line.contains("round")))
                .extracting(line -> line.substring(0, line.indexOf(',')))
                .containsExactly("h2", "baseline on h2", "baseline on h2", "h2");
        for (String row : List.of("get", "vend", "list")) {
            assertThat(run.out()).containsPattern(row + ": h2, 100 tables / baseline \\| [\\d.]+ \\| at least 1");
        }
    }
}
