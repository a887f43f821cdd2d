package io.keydesk.bench;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** Loads, warms up and measures one catalog server. Closing it drops what it made there. */
final class Workload implements AutoCloseable {
    /** A catalog grows through the API up to this size, and beyond it by copies where the database allows. */
    private static final int MOST_TABLES_BY_API = 1000;

    private static final Duration FIRST_STRETCH = Duration.ofSeconds(30);

    /** Stops the server, does some work on its database, and starts it again. */
    interface Cloning {
        void whileStopped(Consumer<TableCloner> work);
    }

    private final Server server;
    private final Options options;
    private final PrintWriter progress;
    private final Load load;
    private final Dataset data;

    Workload(Server server, Options options, PrintWriter progress) {
        this.server = server;
        this.options = options;
        this.progress = progress;
        load = new Load(server.admin().url(), options.connections);
        data = new Dataset(server, load, options.connections);
    }

    /** Returns whether the server was restarted for it. */
    boolean growTo(int size, Optional<Cloning> cloning) {
        Catalog catalog = data.catalog();
        int before = catalog.tables().size();
        long start = System.nanoTime();
        IntConsumer show = count -> {
            if (count % 2500 == 0 || count == size) {
                progress.printf(
                        Locale.ROOT,
                        "Loaded %,d of %,d tables and grants into %s (%,.0f/s)%n",
                        count,
                        size,
                        catalog.name(),
                        (count - before) * 1e9 / (System.nanoTime() - start));
            }
        };
        catalog.growTo(cloning.isPresent() ? Math.max(before, Math.min(size, MOST_TABLES_BY_API)) : size, show);
        boolean clones = catalog.tables().size() < size;
        if (clones) {
            catalog.cloneTo(size, cloning.orElseThrow(), show);
        }
        return clones;
    }

    boolean answersAGet() {
        Catalog catalog = data.catalog();
        return server.user()
                        .get("/tables/" + catalog.fullName(catalog.tables().get(0)))
                        .status()
                == 200;
    }

    /** Measures the gets of a server that has just become ready, with nothing in its caches. */
    void measureFirstGets(Results.Stage stage) {
        Sample first = load.run(data.trial(Row.GET).untouched(), FIRST_STRETCH);
        stage.firstGets().add(first.rate());
        progress.printf(Locale.ROOT, "%s  gets in the first 30 s: %,.0f/s%n", stage, first.rate());
    }

    CopyCosts.Cost copyCost(Results.Stage stage) {
        progress.printf(Locale.ROOT, "Building a filtered copy of %,d rows%n", options.copyRows);
        return CopyCosts.measure(stage, server, options.copyRows);
    }

    Map<Row, String> notOffered() {
        Map<Row, String> missing = new EnumMap<>(Row.class);
        options.rows().forEach(row -> data.whyNot(row).ifPresent(why -> missing.put(row, why)));
        return missing;
    }

    void warmUp(Rounds rounds, Duration length) {
        if (length.isZero() || rounds.rows().stream().noneMatch(Row::writes)) {
            rounds.warmUp(load, data::trial, length);
            return;
        }
        try (Dataset scratch = new Dataset(server, load, options.connections)) {
            int schemas = (options.connections + Catalog.PER_SCHEMA - 1) / Catalog.PER_SCHEMA;
            scratch.catalog().growTo(schemas * Catalog.PER_SCHEMA, count -> {});
            rounds.warmUp(load, row -> (row.writes() ? scratch : data).trial(row), length);
        }
    }

    Rounds.Entrant entrant(Results.Stage stage, List<Row> rows) {
        return new Rounds.Entrant(load, data::trial, stage, rows);
    }

    List<ConversionCosts.Cost> conversionCosts(Results.Stage stage) {
        if (!options.rows().contains(Row.EXTERNAL_AS_ICEBERG)) {
            return List.of();
        }
        return options.files.stream()
                .distinct()
                .sorted()
                .map(files -> {
                    progress.printf(Locale.ROOT, "Converting a Delta table of %,d files%n", files);
                    return ConversionCosts.measure(stage, server, data.converted(), files, data.trial(Row.GET));
                })
                .toList();
    }

    ReviewCosts.Cost reviewCost(Results.Stage stage) {
        progress.printf(Locale.ROOT, "Reviewing the access of %,d people%n", options.review);
        return new ReviewCosts(server, data.catalog(), load)
                .measure(
                        stage,
                        options.review,
                        data.trial(Row.VEND),
                        options.round().multipliedBy(10));
    }

    @Override
    public void close() {
        data.close();
    }
}
