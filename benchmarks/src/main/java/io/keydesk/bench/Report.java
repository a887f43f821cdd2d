package io.keydesk.bench;

import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;

/** The results as Markdown. */
final class Report {
    private final Options options;
    private final Results results;
    private final StringBuilder text = new StringBuilder();

    Report(Options options, Results results) {
        this.options = options;
        this.results = results;
    }

    String markdown() {
        text.append(String.format(
                Locale.ROOT,
                "%d connections; the median of %d x %s s after %s s of warm-up; %d cores; Java %s",
                options.connections,
                options.rounds,
                plain(options.seconds),
                plain(options.warmUp),
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("java.version")));
        if (options.url == null) {
            text.append("; ").append(options.plain ? "java " + OwnServer.HEAP : "bin/keydesk-server");
            options.javaOptions.forEach(option -> text.append(' ').append(option));
        }
        if (options.baseline != null) {
            text.append("; the baseline is ")
                    .append(options.baseline.getFileName())
                    .append(", as java ")
                    .append(OwnServer.HEAP);
        }
        text.append(".\n");
        rates();
        results.skipped().forEach((row, why) -> text.append("\nSkipped " + row + ": " + why + "\n"));
        if (options.url == null) {
            processes();
        }
        conversions();
        reviews();
        copies();
        targets();
        return text.toString();
    }

    private void rates() {
        text.append(
                "\n| Row | Server | Requests/s | Slowest and fastest round | p50 ms | p99 ms |\n|---|---|--:|--:|--:|--:|\n");
        for (Row row : Row.values()) {
            for (Results.Stage stage : results.stages()) {
                List<Sample> rounds = stage.rounds().get(row);
                if (rounds != null) {
                    Sample median = Sample.median(rounds);
                    DoubleSummaryStatistics spread =
                            rounds.stream().mapToDouble(Sample::rate).summaryStatistics();
                    String beside =
                            row == Row.GET_WHILE_CREATING ? " (" + figure(median.backgroundRate()) + " creates/s)" : "";
                    line(
                            row + beside,
                            stage.toString(),
                            figure(median.rate()),
                            figure(spread.getMin()) + " - " + figure(spread.getMax()),
                            figure(median.p50Millis()),
                            figure(median.p99Millis()));
                }
            }
        }
    }

    private void processes() {
        text.append(
                "\n| Server | Resident MB after the rows | Start to first answer s | The same as java -jar | Gets/s in the first 30 s |\n|---|--:|--:|--:|--:|\n");
        for (Results.Stage stage : results.stages()) {
            line(
                    stage.toString(),
                    stage.megabytes().stream().findFirst().map(Report::figure).orElse("-"),
                    stage.startUp().map(Report::figure).orElse("-"),
                    Results.Stage.median(stage.plainStartUps())
                            .map(Report::figure)
                            .orElse("-"),
                    Results.Stage.median(stage.firstGets()).map(Report::figure).orElse("-"));
        }
    }

    private void conversions() {
        if (!results.conversions().isEmpty()) {
            text.append(
                    "\n| Delta table's files | Server | First load s | Load after a commit ms | p99 of gets ms: quiet, and beside the first load |\n|--:|---|--:|--:|--:|\n");
        }
        for (ConversionCosts.Cost cost : results.conversions()) {
            line(
                    figure(cost.files()),
                    cost.stage().toString(),
                    figure(cost.firstSeconds()),
                    figure(cost.afterCommitMillis()),
                    figure(cost.quiet().p99Millis()) + ", "
                            + figure(cost.beside().p99Millis()));
        }
    }

    private void reviews() {
        if (!results.reviews().isEmpty()) {
            text.append(
                    "\n| Review's people | Server | Rows | Rows/s as CSV | Page ms | More audit events | Page ms after them |\n|--:|---|--:|--:|--:|--:|--:|\n");
        }
        for (ReviewCosts.Cost cost : results.reviews()) {
            line(
                    figure(cost.people()),
                    cost.stage().toString(),
                    figure((double) cost.rows()),
                    figure(cost.rowsPerSecond()),
                    figure(cost.pageMillis()),
                    figure((double) cost.events()),
                    figure(cost.laterPageMillis()));
        }
    }

    private void copies() {
        if (!results.copies().isEmpty()) {
            text.append(
                    "\n| Rows | Server | Plain copy by Spark s | First filtered copy s | Append of 1% s |\n|--:|---|--:|--:|--:|\n");
        }
        for (CopyCosts.Cost cost : results.copies()) {
            line(
                    figure(cost.rows()),
                    cost.stage().toString(),
                    figure(cost.plainSeconds()),
                    figure(cost.firstSeconds()),
                    figure(cost.appendSeconds()));
        }
    }

    private void targets() {
        List<Targets.Ratio> ratios = Targets.of(results);
        if (!ratios.isEmpty()) {
            text.append("\n| Ratio | Measured | Target | |\n|---|--:|---|---|\n");
        }
        for (Targets.Ratio ratio : ratios) {
            line(
                    ratio.name(),
                    String.format(Locale.ROOT, "%.3f", ratio.value()),
                    (ratio.ceiling() ? "at most " : "at least ") + plain(ratio.bound()),
                    ratio.met() ? "met" : "missed");
        }
    }

    private void line(String... cells) {
        text.append("| ").append(String.join(" | ", cells)).append(" |\n");
    }

    private static String figure(double value) {
        if (value >= 100) {
            return String.format(Locale.ROOT, "%,.0f", value);
        }
        return String.format(Locale.ROOT, value >= 10 ? "%.1f" : "%.2f", value);
    }

    private static String plain(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }
}
