package io.keydesk.engines;

import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Api;
import io.keydesk.rig.Cli;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Site;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What every import must do. */
final class Imports {
    private Imports() {}

    /** A dry run, the import and a second run, of which only the import may change anything. Returns its report. */
    static JsonNode run(Cli cli, String... source) {
        long before = changes();
        Cli.Result dry = cli.run(with(source, "--progress")).expect(0);
        assertThat(dry.out()).contains("to import");
        assertThat(dry.err()).contains("[#", "will fork", "dry run");
        assertThat(changes()).isEqualTo(before);

        JsonNode report = cli.json(with(source, "--apply"));
        long after = changes();
        assertThat(after).isGreaterThan(before);
        assertThat(cli.json(with(source, "--apply")).required("objects").findValuesAsString("outcome"))
                .contains("present")
                .doesNotContain("imported");
        assertThat(changes()).isEqualTo(after);
        return report;
    }

    static String[] with(String[] source, String... more) {
        return Stream.of(Stream.of("import"), Stream.of(source), Stream.of(more))
                .flatMap(part -> part)
                .toArray(String[]::new);
    }

    /** The reason for each object that was skipped, by its name. */
    static Map<String, String> skipped(JsonNode report) {
        return report.required("objects")
                .valueStream()
                .filter(row -> row.required("outcome").asString().equals("skipped"))
                .collect(Collectors.toMap(
                        row -> row.required("name").asString(),
                        row -> row.required("note").asString(),
                        (first, second) -> first));
    }

    private static long changes() {
        return Installation.site()
                .admin()
                .get(Api.OWN + "/audit?outcome=ALLOWED&principal=" + Site.ADMIN)
                .each("events", "action")
                .stream()
                .filter(action -> !action.startsWith("VEND"))
                .count();
    }
}
