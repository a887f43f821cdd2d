package io.keydesk.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Postgres;
import io.keydesk.rig.Site;
import io.keydesk.rig.Tools;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The built jar under a small heap, and the database as an auditor reaches it. bin/soak exports a million rows. */
@Tag("grows")
class AuditExportIT {
    private static final int ROWS = Boolean.getBoolean("soak") ? 1_000_000 : 100_000;
    private static final String FILL =
            "insert into audit_event (occurred_at, principal, principal_id, action, concealed, outcome, probe, access_key_id, details)"
                    + " select current_timestamp, 'filler', cast('00000000-0000-0000-0000-000000000000' as uuid), 'VEND_READ', false, 'ALLOWED', false, 'K' || n, '{\"url\":\"' || repeat('x', 200) || '\"}' from generate_series(%d, %d) as series (n)";

    private final Site site = new Site(Child.freePort()).withHeap("256m");

    private BufferedReader export() throws Exception {
        return new BufferedReader(new InputStreamReader(
                HttpClient.newHttpClient()
                        .send(
                                HttpRequest.newBuilder(URI.create(site.url() + Api.OWN + "/audit?action=VEND_READ"))
                                        .header("Accept", "text/csv")
                                        .header(
                                                "Authorization",
                                                "Bearer " + site.admin().token())
                                        .build(),
                                HttpResponse.BodyHandlers.ofInputStream())
                        .body(),
                UTF_8));
    }

    private static void fill(Statement sql) throws SQLException {
        for (int from = 0; from < ROWS; from += 20_000) {
            sql.execute(FILL.formatted(from, from + 19_999));
        }
    }

    private void assertExportsAll() throws Exception {
        Instant start = Instant.now();
        try (BufferedReader csv = export()) {
            assertThat(csv.lines()
                            .skip(1)
                            .map(line -> line.split(",", -1)[7])
                            .distinct()
                            .count())
                    .isEqualTo(ROWS);
        }
        System.out.printf("Exported %,d audit rows in %s%n", ROWS, Duration.between(start, Instant.now()));
    }

    @Test
    @Tag("soak")
    void h2ExportsInLittleMemory() throws Exception {
        site.start(Installation.JAR).close();
        try (Connection database =
                DriverManager.getConnection("jdbc:h2:" + site.dataDir().resolve("db/keydesk"), "sa", "")) {
            fill(database.createStatement());
        }
        try (Child server = site.start(Installation.JAR)) {
            assertExportsAll();
            assertThat(server.output()).doesNotContain("ERROR");
        }
    }

    @Test
    void postgresqlExportsAndTheDocumentedRoleReadsTheViewsAlone() throws Exception {
        Postgres postgres = Tools.need("PostgreSQL", Postgres.start());
        try (Child server = site.with(postgres.settings()).start(Installation.JAR);
                Connection owner = DriverManager.getConnection(postgres.url(), Postgres.USER, "")) {
            Statement sql = owner.createStatement();
            List<String> documented = Pattern.compile("(?s)```sql\n(.*?)```")
                    .matcher(Files.readString(Path.of("docs/audit.md")))
                    .results()
                    .map(block -> block.group(1))
                    .toList();
            sql.execute(documented.get(0));
            try (Connection auditor = DriverManager.getConnection(postgres.url(), "auditor", "")) {
                assertThat(documented).hasSizeGreaterThan(1);
                for (String query : documented.subList(1, documented.size())) {
                    assertThat(auditor.createStatement().execute(query)).isTrue();
                }
                for (String forbidden : List.of(
                        "select * from access_token",
                        "delete from audit_events",
                        "update audit_event set principal = ''")) {
                    assertThatThrownBy(() -> auditor.createStatement().execute(forbidden))
                            .hasMessageContaining("permission denied");
                }
            }

            fill(sql);
            assertExportsAll();
            try (BufferedReader csv = export()) {
                sql.execute("alter table audit_event rename column probe to broken");
                assertThatThrownBy(() -> csv.lines().forEach(line -> {}))
                        .as("half a file")
                        .isInstanceOf(UncheckedIOException.class);
            }
            assertThat(server.output()).contains("broke off").doesNotContain("\tat ");
        }
    }
}
