package io.keydesk.fairness;

import io.keydesk.fairness.Bystander.Figures;
import io.keydesk.rig.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One case on one database, judged against the bystander's figures on the same server with no load. */
record Result(Case tried, Database database, Trial trial, Figures loaded, Quiet quiet) {
    static final int MOST_TIMES_QUIET = 5;

    /** The chart's readiness probe waits this long, and its liveness probe longer. */
    private static final int PROBE_TIMEOUT_MILLIS = 3000;

    static final String HEADING = """
            | Case | Database | Reads | p50 ms | p99 ms | x quiet | Slowest | Writes | p50 ms | p99 ms | x quiet | Slowest | Slowest probe ms \
            | Not 200 | Verdict | The load got |
            |---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|---|---|""";

    /** The lower p99 of two measurements, so that a server that was still compiling or tidying up loosens no bound. */
    record Quiet(Figures before, Figures after) {
        double readMillis() {
            return lower(before.reads(), after.reads());
        }

        double writeMillis() {
            return lower(before.writes(), after.writes());
        }

        private static double lower(Latencies first, Latencies second) {
            return Math.min(first.percentileMillis(99), second.percentileMillis(99));
        }

        List<String> rows(Database database) {
            return List.of(
                    row("(quiet, before)", database, before, this, "", ""),
                    row("(quiet, after)", database, after, this, "", ""));
        }
    }

    List<String> problems() {
        List<String> problems = new ArrayList<>(trial.problems());
        List<String> failures = loaded.failures();
        if (!failures.isEmpty()) {
            problems.add(
                    failures.size() + " of the bystander's requests and probes failed, such as: " + failures.get(0));
        }
        if (!tried.delaysEveryCommitOn(database)) {
            checkBound("reads", loaded.reads(), quiet.readMillis(), problems);
            checkBound("writes", loaded.writes(), quiet.writeMillis(), problems);
        }
        double slowestProbe = loaded.probes().percentileMillis(100);
        if (slowestProbe > PROBE_TIMEOUT_MILLIS) {
            problems.add(String.format(Locale.ROOT, "A probe took %.0f ms.", slowestProbe));
        }
        return problems;
    }

    private static void checkBound(String kind, Latencies latencies, double quietMillis, List<String> problems) {
        double millis = latencies.percentileMillis(99);
        if (millis > MOST_TIMES_QUIET * quietMillis) {
            problems.add(String.format(
                    Locale.ROOT,
                    "The p99 of the bystander's %s was %.1f ms, more than %d times the quiet %.1f ms.",
                    kind,
                    millis,
                    MOST_TIMES_QUIET,
                    quietMillis));
        }
    }

    String row() {
        String verdict = problems().isEmpty() ? "met" : "MISSED";
        if (tried.delaysEveryCommitOn(database)) {
            verdict += " (no bound on latency)";
        }
        return row(tried.toString(), database, loaded, quiet, verdict, trial.summary());
    }

    private static String row(
            String name, Database database, Figures figures, Quiet quiet, String verdict, String load) {
        return String.format(
                Locale.ROOT,
                "| %s | %s | %s | %s | %.0f | %d | %s | %s |",
                name,
                database,
                cells(figures.reads(), quiet.readMillis()),
                cells(figures.writes(), quiet.writeMillis()),
                figures.probes().percentileMillis(100),
                figures.failures().size(),
                verdict,
                load);
    }

    private static String cells(Latencies latencies, double quietMillis) {
        double p99 = latencies.percentileMillis(99);
        return String.format(
                Locale.ROOT,
                "%d | %.1f | %.1f | %.1f | %.0f",
                latencies.count(),
                latencies.percentileMillis(50),
                p99,
                p99 / quietMillis,
                latencies.percentileMillis(100));
    }
}
