package io.keydesk.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.Database;
import io.keydesk.rig.Minio;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine;

/** The command. Figures go to standard output, and progress to standard error. */
public final class Bench {
    private final Options options;
    private final PrintWriter progress;
    private final Results results = new Results();

    private Bench(Options options, PrintWriter progress) {
        this.options = options;
        this.progress = progress;
    }

    public static void main(String[] args) {
        System.exit(run(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), args));
    }

    /** Returns 0, or 1 for a failed run, or 2 for bad options. A missed target is no failure. */
    static int run(PrintWriter out, PrintWriter err, String... args) {
        Options options = new Options();
        CommandLine command = new CommandLine(options).setExpandAtFiles(false);
        command.registerConverter(Row.class, text -> Options.choice(Row.values(), text));
        command.registerConverter(Database.class, text -> Options.choice(Database.values(), text));
        try {
            if (command.parseArgs(args).isUsageHelpRequested()) {
                command.usage(out);
                return 0;
            }
            options.check(command);
        } catch (CommandLine.ParameterException e) {
            err.println(e.getMessage());
            return 2;
        }
        Bench bench = new Bench(options, err);
        try {
            bench.measure();
        } catch (RunFailed | UncheckedIOException | IllegalStateException | AssertionError e) {
            err.println("The benchmark failed: " + e.getMessage());
            return 1;
        }
        out.print(new Report(options, bench.results).markdown());
        out.flush();
        return 0;
    }

    private void measure() {
        if (options.url != null) {
            measureGivenServer(options.givenServer());
            return;
        }
        if (options.databases.contains(Database.POSTGRESQL)
                && Child.program("initdb").isEmpty()) {
            throw new RunFailed("PostgreSQL is not installed. Install it, or choose --database h2.");
        }
        Minio minio = Minio.start().orElseThrow(() -> new RunFailed("MinIO is not installed."));
        List<Database> databases = options.databases.stream().distinct().toList();
        Comparison comparison = new Comparison(options, results, progress);
        databases.forEach(database -> comparison.measure(database, minio));
        List<Row> rows = options.rows().stream().filter(Row::isIceberg).toList();
        if (!rows.isEmpty() && databases.contains(Database.H2)) {
            measureFixture(rows);
        }
    }

    private void measureGivenServer(Server server) {
        // A wrong address or token is best reported by a request that makes nothing.
        new Load(server.admin().url(), 1)
                .sendAll(Stream.of(server.admin(), server.user())
                        .map(caller -> Call.plain(new Requests(caller).get(Api.UNITY + "/catalogs?max_results=1")))
                        .toList());
        try (Workload workload = new Workload(server, options, progress)) {
            List<Integer> sizes = options.sizes(Database.H2);
            workload.growTo(sizes.get(0), Optional.empty());
            Map<Row, String> missing = workload.notOffered();
            missing.forEach((row, why) -> {
                progress.println("Skipping " + row + ": " + why);
                results.skipped().put(row, why);
            });
            List<Row> rows = options.rows().stream()
                    .filter(row -> !missing.containsKey(row))
                    .toList();
            Rounds rounds = new Rounds(options, rows, progress);
            workload.warmUp(rounds, options.warmUp());
            for (int size : sizes) {
                workload.growTo(size, Optional.empty());
                rounds.measure(List.of(workload.entrant(results.add(Results.GIVEN, size), rows)));
            }
        }
    }

    private void measureFixture(List<Row> rows) {
        progress.println("Starting Iceberg's REST fixture");
        int port = Child.freePort();
        Api anyone = new Api("http://127.0.0.1:" + port, null, "");
        try (Child process = IcebergFixture.launch(port)) {
            String base = anyone.url() + "/v1";
            process.await(() -> anyone.get(base + "/config").status() == 200);
            IcebergTables tables = new IcebergTables(anyone, anyone, "/v1", options.connections);
            tables.fill();
            Function<Row, Trial> trials = row -> row == Row.ICEBERG_LOAD ? tables.loads() : tables.commits();
            Load load = new Load(anyone.url(), options.connections);
            Rounds rounds = new Rounds(options, rows, progress);
            // Half as long for two rows is still more for each than Keydesk gets.
            rounds.warmUp(load, trials, options.warmUp().dividedBy(2));
            Results.Stage stage = results.add(Results.FIXTURE, IcebergTables.TABLES);
            rounds.measure(List.of(new Rounds.Entrant(load, trials, stage, rows)));
            OwnServer.residentMegabytes(process).ifPresent(stage.megabytes()::add);
        }
    }
}
