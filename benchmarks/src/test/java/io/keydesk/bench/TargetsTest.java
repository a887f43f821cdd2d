package io.keydesk.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.keydesk.rig.Database;
import org.junit.jupiter.api.Test;

class TargetsTest {
    @Test
    void ratiosCompareTheMediansOfWhatWasMeasured() {
        Results results = new Results();
        Results.Stage small = results.add("h2", 1000);
        Results.Stage large = results.add("h2", 100_000);
        rates(small, Row.LIVENESS, 1000);
        rates(small, Row.GET, 9000, 10, 500);
        rates(large, Row.GET, 300, 500);
        rates(large, Row.ICEBERG_LOAD, 400);
        rates(results.add("postgresql", 1000), Row.GET, 200);
        rates(results.add(Results.FIXTURE, 100), Row.ICEBERG_LOAD, 100);
        small.startUps().add(10.0);
        large.startUps().add(12.5);

        assertThat(Targets.of(results))
                .extracting(Targets.Ratio::name, Targets.Ratio::value, Targets.Ratio::met)
                .containsExactly(
                        tuple("get / liveness: h2, 1,000 tables", 0.5, true),
                        tuple("get: postgresql, 1,000 tables / h2, 1,000 tables", 0.4, false),
                        tuple("iceberg-load: h2, 100,000 tables / Iceberg fixture, 100 tables", 4.0, true),
                        tuple("get: h2, 100,000 tables / h2, 1,000 tables", 0.8, false),
                        tuple("speed of start-up: h2, 100,000 tables / h2, 1,000 tables", 0.8, false));
    }

    @Test
    void aBuildIsComparedWithItsBaselineRoundByRound() {
        Results results = new Results();
        Results.Stage current = results.add("postgresql", 1000);
        Results.Stage baseline = results.add(Results.baselineOn(Database.POSTGRESQL), 1000);
        // The medians of the gets are 500 and 1,000, but in two rounds of three the build is as fast as its baseline.
        rates(current, Row.GET, 1000, 500, 400);
        rates(baseline, Row.GET, 1000, 1000, 400);
        rates(current, Row.VEND, 89, 178);
        rates(baseline, Row.VEND, 100, 200);

        assertThat(Targets.of(results))
                .extracting(Targets.Ratio::name, Targets.Ratio::value, Targets.Ratio::met)
                .containsExactly(
                        tuple("get: postgresql, 1,000 tables / baseline", 1.0, true),
                        tuple("vend: postgresql, 1,000 tables / baseline", 0.89, false));
    }

    private static void rates(Results.Stage stage, Row row, double... rates) {
        for (double rate : rates) {
            stage.add(row, new Sample(rate, 1, 1, 0));
        }
    }
}
