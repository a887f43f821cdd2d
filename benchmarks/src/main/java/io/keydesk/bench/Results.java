package io.keydesk.bench;

import io.keydesk.rig.Database;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** What a run measured, and the rows that it skipped with the reason for each. */
record Results(
        List<Stage> stages,
        Map<Row, String> skipped,
        List<ConversionCosts.Cost> conversions,
        List<ReviewCosts.Cost> reviews,
        List<CopyCosts.Cost> copies) {
    static final String GIVEN = "server";
    static final String FIXTURE = "Iceberg fixture";

    Results() {
        this(new ArrayList<>(), new EnumMap<>(Row.class), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    static String baselineOn(Database database) {
        return "baseline on " + database;
    }

    /** One server at one size. */
    record Stage(
            String server,
            int tables,
            Map<Row, List<Sample>> rounds,
            List<Double> startUps,
            List<Double> plainStartUps,
            List<Double> firstGets,
            List<Double> megabytes) {
        void add(Row row, Sample sample) {
            rounds.computeIfAbsent(row, first -> new ArrayList<>()).add(sample);
        }

        Optional<Double> rate(Row row) {
            return Optional.ofNullable(rounds.get(row))
                    .map(samples -> Sample.median(samples).rate());
        }

        Optional<Double> p50(Row row) {
            return Optional.ofNullable(rounds.get(row))
                    .map(samples -> Sample.median(samples).p50Millis());
        }

        static Optional<Double> median(List<Double> figures) {
            return figures.isEmpty()
                    ? Optional.empty()
                    : Optional.of(Sample.median(figures.stream().mapToDouble(Double::doubleValue)));
        }

        Optional<Double> startUp() {
            return median(startUps);
        }

        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%s, %,d tables", server, tables);
        }
    }

    Stage add(String server, int tables) {
        Stage stage = new Stage(
                server,
                tables,
                new EnumMap<>(Row.class),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>());
        stages.add(stage);
        return stage;
    }

    List<Stage> of(String server) {
        return stages.stream().filter(stage -> stage.server().equals(server)).toList();
    }
}
