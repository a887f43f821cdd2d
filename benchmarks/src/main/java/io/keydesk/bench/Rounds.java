package io.keydesk.bench;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The order of trials. Rows take turns, so that a noisy minute costs each of them one round. */
final class Rounds {
    private static final Duration WARM_UP_TURN = Duration.ofSeconds(4);

    /** A server to measure, and where its figures go. */
    record Entrant(Load load, Function<Row, Trial> trials, Results.Stage stage, List<Row> rows) {}

    private final Options options;
    private final List<Row> rows;
    private final PrintWriter progress;

    Rounds(Options options, List<Row> rows, PrintWriter progress) {
        this.options = options;
        this.rows = rows;
        this.progress = progress;
    }

    List<Row> rows() {
        return rows;
    }

    /**
     * Takes several turns, since each row undoes some of what the JIT assumed from the others. Every other turn has one connection, which on a small machine leaves the compiler a core.
     */
    void warmUp(Load load, Function<Row, Trial> trials, Duration total) {
        if (total.isZero() || rows.isEmpty()) {
            return;
        }
        Duration share = total.dividedBy(rows.size());
        long turns = share.dividedBy(WARM_UP_TURN) + 1;
        for (int turn = 1; turn <= turns; turn++) {
            for (Row row : rows) {
                Trial trial = trials.apply(row);
                show(
                        "warm-up " + turn + "/" + turns,
                        row,
                        load.run((turns - turn) % 2 == 0 ? trial : trial.overOneConnection(), share.dividedBy(turns)));
            }
        }
    }

    /**
     * Every round of the reads comes before the first write. Several servers run a row one right after the other, and
     * swap places in each round, so that none always follows the same work.
     */
    void measure(List<Entrant> entrants) {
        List<Entrant> order = new ArrayList<>(entrants);
        for (boolean writes : List.of(false, true)) {
            for (int round = 1; round <= options.rounds; round++) {
                for (Row row : rows) {
                    if (row.writes() == writes) {
                        for (Entrant entrant : order) {
                            if (entrant.rows().contains(row)) {
                                measure(entrant, row, round);
                            }
                        }
                    }
                }
                Collections.reverse(order);
            }
        }
    }

    private void measure(Entrant entrant, Row row, int round) {
        Sample sample = entrant.load().run(entrant.trials().apply(row), options.round());
        entrant.stage().add(row, sample);
        show(entrant.stage() + ", round " + round + "/" + options.rounds, row, sample);
    }

    private void show(String when, Row row, Sample sample) {
        progress.printf(
                Locale.ROOT,
                "%s  %-18s %,9.1f/s  p50 %.2f ms  p99 %.2f ms%n",
                when,
                row,
                sample.rate(),
                sample.p50Millis(),
                sample.p99Millis());
    }
}
