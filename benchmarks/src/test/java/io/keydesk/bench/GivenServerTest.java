package io.keydesk.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Api;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GivenServerTest {
    @AutoClose
    private final MockCatalog server = new MockCatalog();

    GivenServerTest() throws IOException {}

    private Outcome run(String options) {
        return Outcome.of("--url " + server.url()
                + " --admin-token a --user-token u --user ann --storage s3://lake/x --warm-up 0 --connections 2 "
                + options);
    }

    @Test
    void rightAnswersPassAndRowsThatAreNotOfferedAreSkipped() {
        Outcome run = run(
                "--tables 100,200 --seconds 0.1 --rounds 2 --rows liveness,get,vend,list,grant,delta-commit,iceberg-load");

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out())
                .contains("| get | server, 100 tables", "| vend | server, 200 tables", "| list | server, 200 tables")
                .contains("Skipped liveness", "Skipped delta-commit", "Skipped iceberg-load")
                .doesNotContain("get / liveness");
        assertThat(server.idleChanges()).isZero();
        assertThat(server.requests())
                .filteredOn(it -> it.startsWith("DELETE /catalogs/"))
                .hasSize(2);
    }

    /** Each of these comes while the clock runs, after the working set was touched and the first answers were parsed. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            get   | GET /tables/                      | 110 | id-t                 | id-u
            vend  | POST /temporary-table-credentials | 110 | /s0000000/t          | /s0000000/u
            vend  | POST /temporary-table-credentials | 110 | session_token        | other
            list  | GET /tables?                      | 5   | "table_id":"id-t0000099" | "other":1
            list  | GET /tables?                      | 5   | id-t0000050          | id-t0000051
            list  | GET /tables?                      | 5   | "id-t0000099"}       | "id-t0000099"},{"table_id":"extra"}
            grant | PATCH /permissions/table/         | 110 | MODIFY               | OTHER
            """)
    void oneWrongAnswerFailsTheRun(String row, String request, int nth, String right, String wrong) {
        server.spoil(
                request,
                nth,
                answer -> new MockCatalog.Answer(200, answer.body().replace(right, wrong)));

        assertFails(row, request);
    }

    @Test
    void aWrongStatusFailsTheRun() {
        server.spoil("GET /tables/", 110, answer -> new MockCatalog.Answer(503, answer.body()));

        assertFails("get", "GET /tables/");
    }

    @Test
    void theFirstAnswerOfARowIsParsed() {
        server.spoil(
                "GET /tables/",
                101,
                answer -> new MockCatalog.Answer(200, answer.body().replace("_c9", "_c10")));

        assertFails("get", "GET /tables/");
    }

    @Test
    void aUserWhoNeedsNoGrantIsRefused() {
        server.spoil("GET /catalogs/", 1, answer -> new MockCatalog.Answer(200, "{}"));

        Outcome run = run("--tables 100 --seconds 0.1 --rows get");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("without a grant");
    }

    private void assertFails(String row, String request) {
        Outcome run = run("--tables 100 --seconds 20 --rounds 1 --rows " + row);

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("The benchmark failed: " + request.replace(" ", " " + Api.UNITY));
        assertThat(run.out()).isEmpty();
        assertThat(server.requests()).last().asString().startsWith("DELETE /catalogs/");
    }
}
