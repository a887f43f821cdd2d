package io.keydesk.bench;

import static java.util.Objects.requireNonNull;

import io.keydesk.rig.Database;
import io.keydesk.rig.Minio;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Measures the built jar on one database, size after size. A baseline runs beside it at the first size, with a database of its own that
 * has the same catalog. Only one of them is under load at a time.
 */
final class Comparison {
    /** The servers take turns at warming up too, so that neither has been idle for longer when the rounds begin. */
    private static final int WARM_UP_TURNS = 2;

    private record Side(String name, OwnServer server, Workload workload, List<Row> rows) {}

    private final Options options;
    private final Results results;
    private final PrintWriter progress;

    Comparison(Options options, Results results, PrintWriter progress) {
        this.options = options;
        this.results = results;
        this.progress = progress;
    }

    void measure(Database database, Minio minio) {
        progress.println("Starting Keydesk on " + database);
        Path baselineJar = options.baseline;
        try (OwnServer current = new OwnServer(options, options.jar, !options.plain, database, minio);
                OwnServer baseline =
                        baselineJar == null ? null : new OwnServer(options, baselineJar, false, database, minio)) {
            try {
                measure(database, current, baseline);
            } catch (RunFailed e) {
                progress.println("The end of the server's log:\n" + current.endOfLog());
                if (baseline != null) {
                    progress.println("The end of the baseline's log:\n" + baseline.endOfLog());
                }
                throw e;
            }
        }
    }

    /** The workloads are not closed: the data goes with each server's folder, which is quicker than dropping it. */
    private void measure(Database database, OwnServer current, @Nullable OwnServer baseline) {
        Side own = new Side(
                database.toString(), current, new Workload(current.start(), options, progress), options.rows());
        List<Integer> sizes = options.sizes(database);
        List<Side> sides = new ArrayList<>(List.of(own));
        if (baseline != null) {
            sides.add(new Side(
                    Results.baselineOn(database),
                    baseline,
                    new Workload(baseline.start(), options, progress),
                    options.rows().stream().filter(Row::runsOnBaseline).toList()));
        }
        Results.Stage last = measureAt(sizes.get(0), sides, /* isFirst= */ true);
        if (baseline != null) {
            baseline.close();
        }
        for (int size : sizes.subList(1, sizes.size())) {
            last = measureAt(size, List.of(own), /* isFirst= */ false);
        }
        results.conversions().addAll(own.workload().conversionCosts(last));
        if (options.review > 0) {
            results.reviews().add(own.workload().reviewCost(last));
        }
        if (options.copyRows > 0) {
            results.copies().add(own.workload().copyCost(last));
        }
    }

    /** Returns the built jar's figures. A restart loses what the JIT has compiled, so the warm-up follows each one. */
    private Results.Stage measureAt(int size, List<Side> sides, boolean isFirst) {
        Map<Side, Results.Stage> stages = new LinkedHashMap<>();
        boolean restarts = isFirst || options.startUps > 0;
        for (Side side : sides) {
            stages.put(side, results.add(side.name(), size));
            restarts |= side.workload().growTo(size, side.server().cloning());
        }
        for (int start = 0; start < options.startUps; start++) {
            stages.forEach((side, stage) -> side.server().timeStartUp(stage, side.workload()::answersAGet, progress));
        }
        if (restarts) {
            stages.forEach((side, stage) -> {
                progress.println("Measuring process " + side.server().restartToMeasure());
                if (isFirst
                        && options.startUps > 0
                        && side.equals(sides.get(0))
                        && side.rows().contains(Row.GET)) {
                    side.workload().measureFirstGets(stage);
                }
            });
            int turns = sides.size() == 1 ? 1 : WARM_UP_TURNS;
            for (int turn = 0; turn < turns; turn++) {
                sides.forEach(side -> side.workload()
                        .warmUp(
                                new Rounds(options, side.rows(), progress),
                                options.warmUp().dividedBy(turns)));
            }
        }
        new Rounds(options, options.rows(), progress)
                .measure(stages.entrySet().stream()
                        .map(entry -> entry.getKey()
                                .workload()
                                .entrant(entry.getValue(), entry.getKey().rows()))
                        .toList());
        stages.forEach((side, stage) -> side.server().residentMegabytes().ifPresent(stage.megabytes()::add));
        return requireNonNull(stages.get(sides.get(0)));
    }
}
