package io.keydesk.bench;

import io.keydesk.rig.Database;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The project's speed targets. Machines differ, so each is a ratio within one run; one that lacks a side is left out. */
final class Targets {
    /** The rows that a new build must keep as fast as the baseline. */
    static final List<Row> KEPT_SINCE_BASELINE = List.of(Row.GET, Row.VEND, Row.LIST);

    /** The least that each row's rate is to be, as a multiple of the release 793f608's. */
    private static final Map<Row, Double> OVER_BASELINE = new EnumMap<>(
            Map.of(Row.GET, 1.0, Row.VEND, 1.0, Row.LIST, 1.0, Row.SEARCH, 3.0, Row.CREATE, 3.0, Row.GRANT, 3.0));

    private static final double KEPT_AT_SCALE = 0.85;

    /** @param ceiling whether the bound is the most that the ratio may be, rather than the least */
    record Ratio(String name, double value, double bound, boolean ceiling) {
        boolean met() {
            return ceiling ? value <= bound : value >= bound;
        }
    }

    private final List<Ratio> ratios = new ArrayList<>();

    private Targets() {}

    static List<Ratio> of(Results results) {
        Targets targets = new Targets();
        List<Results.Stage> sizes = Stream.of(Database.H2.toString(), Results.GIVEN)
                .flatMap(server -> results.of(server).stream())
                .toList();
        for (Results.Stage stage : sizes) {
            targets.within(stage, Row.GET, Row.LIVENESS, 0.5);
            targets.within(stage, Row.VEND, Row.LIVENESS, 0.25);
            targets.within(stage, Row.SIGN, Row.GET, 0.5);
            targets.within(stage, Row.MANAGED_AS_ICEBERG, Row.ICEBERG_LOAD, 0.8);
            targets.within(stage, Row.LIST, Row.LIVENESS, 0.05);
            targets.within(stage, Row.GET_WHILE_CREATING, Row.GET, 0.5);
            targets.add("p50 of search / list: " + stage, stage.p50(Row.SEARCH), stage.p50(Row.LIST), 20, true);
            results.of(Results.FIXTURE).forEach(fixture -> targets.between(stage, fixture, Row.ICEBERG_LOAD, 2.5));
            results.of(Database.POSTGRESQL.toString()).stream()
                    .filter(other -> other.tables() == stage.tables())
                    .forEach(other -> targets.between(other, stage, Row.GET, 0.5));
        }
        for (Results.Stage stage : results.stages()) {
            targets.within(stage, Row.GET_ALL, Row.GET, 0.5);
            targets.within(stage, Row.GET_IN_GROUPS, Row.GET, 0.8);
            targets.within(stage, Row.RESTRICTED_GET, Row.GET, 0.7);
            targets.within(stage, Row.RESTRICTED_VEND, Row.VEND, 0.7);
            targets.add(
                    "gets in the first 30 s / warm: " + stage,
                    Results.Stage.median(stage.firstGets()),
                    stage.rate(Row.GET),
                    0.7,
                    false);
        }
        targets.atScale(results.of(Results.GIVEN));
        for (Database database : Database.values()) {
            List<Results.Stage> own = results.of(database.toString());
            targets.atScale(own);
            results.of(Results.baselineOn(database)).forEach(baseline -> targets.againstBaseline(own.get(0), baseline));
        }
        results.copies()
                .forEach(cost -> targets.ratios.add(new Ratio(
                        "first filtered copy / plain copy: " + cost.stage(),
                        cost.firstSeconds() / cost.plainSeconds(),
                        1.5,
                        true)));
        results.stages()
                .forEach(stage -> targets.afterCommit(results.conversions().stream()
                        .filter(cost -> cost.stage().equals(stage))
                        .toList()));
        results.reviews()
                .forEach(cost -> targets.ratios.add(
                        new Ratio("review's rows a second: " + cost.stage(), cost.rowsPerSecond(), 50_000, false)));
        return targets.ratios;
    }

    private void atScale(List<Results.Stage> sizes) {
        if (sizes.size() > 1) {
            Results.Stage small = sizes.get(0);
            Results.Stage large = sizes.get(sizes.size() - 1);
            for (Row row : List.of(Row.GET, Row.VEND, Row.LIST, Row.ICEBERG_LOAD, Row.CREATE, Row.GRANT)) {
                between(large, small, row, KEPT_AT_SCALE);
            }
            between(large, small, Row.SELECTIVE_SEARCH, 0.5);
            add("speed of start-up: " + large + " / " + small, small.startUp(), large.startUp(), KEPT_AT_SCALE, false);
        }
    }

    private void againstBaseline(Results.Stage stage, Results.Stage baseline) {
        OVER_BASELINE.forEach((row, least) -> paired(stage, baseline, row, least));
        add("speed of start-up: " + stage + " / baseline", baseline.startUp(), stage.startUp(), 2.5, false);
        add(
                "speed of start-up as java -jar: " + stage + " / baseline",
                baseline.startUp(),
                Results.Stage.median(stage.plainStartUps()),
                1.5,
                false);
        add(
                "resident memory: " + stage + " / baseline",
                Results.Stage.median(stage.megabytes()),
                Results.Stage.median(baseline.megabytes()),
                0.6,
                true);
    }

    /** The median of the rounds' own ratios, since a slow spell of the machine slows both sides of a round. */
    private void paired(Results.Stage stage, Results.Stage baseline, Row row, double least) {
        List<Sample> ours = stage.rounds().get(row);
        List<Sample> theirs = baseline.rounds().get(row);
        if (ours != null && theirs != null) {
            double ratio = Sample.median(IntStream.range(0, ours.size())
                    .mapToDouble(
                            round -> ours.get(round).rate() / theirs.get(round).rate()));
            ratios.add(new Ratio(row + ": " + stage + " / baseline", ratio, least, false));
        }
    }

    private void afterCommit(List<ConversionCosts.Cost> costs) {
        if (costs.size() > 1) {
            ConversionCosts.Cost small = costs.get(0);
            ConversionCosts.Cost large = costs.get(costs.size() - 1);
            ratios.add(new Ratio(
                    "load after a commit, " + large.files() + " files / " + small.files() + ": " + large.stage(),
                    large.afterCommitMillis() / small.afterCommitMillis(),
                    3,
                    true));
        }
    }

    private void within(Results.Stage stage, Row row, Row base, double least) {
        add(row + " / " + base + ": " + stage, stage.rate(row), stage.rate(base), least, false);
    }

    private void between(Results.Stage stage, Results.Stage base, Row row, double least) {
        add(row + ": " + stage + " / " + base, stage.rate(row), base.rate(row), least, false);
    }

    private void add(String name, Optional<Double> figure, Optional<Double> base, double bound, boolean ceiling) {
        if (figure.isPresent() && base.isPresent()) {
            ratios.add(new Ratio(name, figure.get() / base.get(), bound, ceiling));
        }
    }
}
