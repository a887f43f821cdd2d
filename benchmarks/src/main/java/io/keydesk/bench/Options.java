package io.keydesk.bench;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.keydesk.rig.Api;
import io.keydesk.rig.Database;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line. */
@Command(
        name = "bin/bench",
        sortOptions = false,
        usageHelpWidth = 110,
        description = {
            "Builds and starts Keydesk with MinIO and an identity stub, or uses the server at --url, and measures it.",
            "Every answer is checked, and a wrong one fails the run. Figures go to standard output as Markdown.%n"
        })
final class Options {
    private static final int MOST_TABLES = 1_000_000;

    @Option(names = "--database", split = ",", paramLabel = "NAME", description = "h2, postgresql. Default: both.")
    List<Database> databases = List.of(Database.values());

    @Option(
            names = "--tables",
            split = ",",
            paramLabel = "N",
            description = "Sizes to grow one catalog to. Default: 1000,10000,100000, and on PostgreSQL 10000.")
    List<Integer> tables = List.of();

    @Option(names = "--rows", split = ",", paramLabel = "ROW", description = "${COMPLETION-CANDIDATES}. Default: all.")
    List<Row> rows = List.of(Row.values());

    @Option(
            names = "--files",
            split = ",",
            paramLabel = "N",
            description =
                    "Sizes of the Delta tables whose conversion is timed with external-as-iceberg. Default: 1000,100000.")
    List<Integer> files = List.of(1000, 100_000);

    @Option(
            names = "--review",
            paramLabel = "PEOPLE",
            description = "Last, times an access review with this many people, in groups of 25. Default: none.")
    int review;

    @Option(
            names = "--copy-rows",
            paramLabel = "N",
            description = "Last, times the build of a filtered copy of this many rows. Default: none.")
    int copyRows;

    @Option(
            names = "--plain",
            description = "Runs --jar as java -jar, as a baseline is run, and not through bin/keydesk-server.")
    boolean plain;

    @Option(names = "--seconds", paramLabel = "S", description = "For each row in each round. Default: 3.")
    double seconds = 3;

    @Option(names = "--rounds", paramLabel = "N", description = "The median round is reported. Default: 3.")
    int rounds = 3;

    @Option(
            names = "--warm-up",
            paramLabel = "S",
            description = "Seconds for each server, shared by the rows. Default: 150.")
    double warmUp = 150;

    @Option(names = "--connections", paramLabel = "N", description = "Default: 16.")
    int connections = 16;

    @Option(
            names = "--start-ups",
            paramLabel = "N",
            description =
                    "Restarts to time at each size. With any, the gets of the first 30 s are timed too. Default: 2.")
    int startUps = 2;

    @Option(
            names = "--java-option",
            paramLabel = "OPTION",
            description =
                    "For Keydesk's JVM; repeatable. -XX:StartFlightRecording goes only to the process under load.")
    List<String> javaOptions = List.of();

    @Option(names = "--jar", paramLabel = "FILE", description = "Default: the built one.")
    Path jar = Path.of(System.getProperty("keydesk.jar", "catalog-server/target/catalog-server.jar"));

    @Option(
            names = "--baseline",
            paramLabel = "COMMIT|FILE",
            description = {
                "Runs this commit or jar beside --jar at the first size, on a database of its own. Their rounds take turns.",
                "The defaults are then --tables 1000 --rows get,vend,list --seconds 1 --rounds 8 --warm-up 40 --start-ups 0."
            })
    @Nullable
    Path baseline;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description =
                    "A running server, such as http://127.0.0.1:8080. Catalogs named bench_* are made there, and dropped.")
    @Nullable
    String url;

    @Option(
            names = "--admin-token",
            paramLabel = "TOKEN",
            description = "Does the writes. Default: $BENCH_ADMIN_TOKEN.")
    String adminToken = requireNonNullElse(System.getenv("BENCH_ADMIN_TOKEN"), "");

    @Option(names = "--user-token", paramLabel = "TOKEN", description = "Does the reads. Default: $BENCH_USER_TOKEN.")
    String userToken = requireNonNullElse(System.getenv("BENCH_USER_TOKEN"), "");

    @Option(
            names = "--user",
            paramLabel = "NAME",
            description = "Whose --user-token is: a registered user who is no admin.")
    String user = "";

    @Option(
            names = "--storage",
            paramLabel = "URL",
            description = "An s3://bucket/prefix that the server vends keys for. Without it, vend is skipped.")
    @Nullable
    String storage;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this.")
    boolean help;

    static <T> T choice(T[] choices, String text) {
        return Stream.of(choices)
                .filter(choice -> choice.toString().equals(text))
                .findFirst()
                .orElseThrow(() -> new CommandLine.TypeConversionException(
                        "'" + text + "' is not one of " + List.of(choices) + "."));
    }

    static boolean isRecording(String javaOption) {
        return javaOption.startsWith("-XX:StartFlightRecording");
    }

    void check(CommandLine command) {
        BiConsumer<Boolean, String> need = (holds, otherwise) -> {
            if (!holds) {
                throw new CommandLine.ParameterException(command, otherwise);
            }
        };
        Predicate<String> given = command.getParseResult()::hasMatchedOption;
        if (baseline != null) {
            need.accept(url == null, "--baseline cannot be used with --url.");
            need.accept(
                    javaOptions.stream().noneMatch(Options::isRecording),
                    "A flight recording cannot be used with --baseline, since both servers would write its file.");
            need.accept(
                    Files.isRegularFile(baseline), "--baseline needs a file, and there is none at " + baseline + ".");
            takeDefaultsOfComparison(given);
        }
        need.accept(
                tables.stream().allMatch(size -> size > 0 && size <= MOST_TABLES && size % Catalog.PER_SCHEMA == 0),
                "--tables needs multiples of 100, from 100 to " + MOST_TABLES + ".");
        need.accept(seconds >= 0.01 && seconds <= 3600, "--seconds needs a number from 0.01 to 3600.");
        need.accept(warmUp >= 0 && warmUp <= 3600, "--warm-up needs a number from 0 to 3600.");
        need.accept(
                files.stream().allMatch(count -> count >= 100 && count <= 1_000_000),
                "--files needs numbers from 100 to 1000000.");
        need.accept(
                review >= 0 && review <= 100_000 && review % 25 == 0, "--review needs a multiple of 25, up to 100000.");
        need.accept(
                copyRows == 0 || (copyRows >= 100 && copyRows <= 100_000_000),
                "--copy-rows needs a number from 100 to 100000000.");
        need.accept(rounds >= 1, "--rounds needs a number of at least 1.");
        need.accept(startUps >= 0, "--start-ups needs a number of at least 0.");
        need.accept(!rows.isEmpty() && !databases.isEmpty(), "--rows and --database need at least one name.");
        int workingSet = Math.min(sizes(Database.H2).get(0), Catalog.WORKING_SCHEMAS * Catalog.PER_SCHEMA);
        need.accept(
                connections >= 1 && connections <= workingSet,
                "--connections needs a number from 1 to " + workingSet + ", so that each has a table of its own.");
        if (url == null) {
            Stream.of("--admin-token", "--user-token", "--user", "--storage")
                    .forEach(name -> need.accept(!given.test(name), name + " needs --url."));
            need.accept(Files.isRegularFile(jar), "--jar needs a file, and there is none at " + jar + ".");
            need.accept(
                    javaOptions.stream().filter(Options::isRecording).allMatch(it -> it.contains("filename=/")),
                    "A flight recording needs filename= with an absolute path, since the server's folder is removed.");
            return;
        }
        Stream.of(
                        "--database",
                        "--jar",
                        "--java-option",
                        "--start-ups",
                        "--files",
                        "--review",
                        "--copy-rows",
                        "--plain")
                .forEach(name -> need.accept(!given.test(name), name + " cannot be used with --url."));
        need.accept(isOrigin(url), "--url needs a scheme, a host and no path, such as http://127.0.0.1:8080.");
        need.accept(adminToken.matches("[!-~]+"), "--url needs a token in --admin-token or BENCH_ADMIN_TOKEN.");
        need.accept(userToken.matches("[!-~]+"), "--url needs a token in --user-token or BENCH_USER_TOKEN.");
        need.accept(!user.isBlank(), "--url needs --user, the name of the user whose token does the reads.");
        need.accept(
                storage == null || storage.matches("s3://[\\w.-]+(/[\\w.=-]+)*/?"),
                "--storage needs a URL like s3://bucket/prefix.");
    }

    /** Many short rounds, since the closer in time two rounds are, the more of the machine's noise they share. */
    private void takeDefaultsOfComparison(Predicate<String> given) {
        if (!given.test("--tables")) {
            tables = List.of(1000);
        }
        if (!given.test("--rows")) {
            rows = Targets.KEPT_SINCE_BASELINE;
        }
        if (!given.test("--seconds")) {
            seconds = 1;
        }
        if (!given.test("--rounds")) {
            rounds = 8;
        }
        if (!given.test("--warm-up")) {
            warmUp = 40;
        }
        if (!given.test("--start-ups")) {
            startUps = 0;
        }
    }

    private static boolean isOrigin(String url) {
        try {
            URI parsed = new URI(url);
            return url.matches("https?://[^/?#@]+/?") && parsed.getHost() != null && parsed.getPort() <= 65535;
        } catch (URISyntaxException e) {
            return false;
        }
    }

    List<Integer> sizes(Database database) {
        if (!tables.isEmpty()) {
            return tables.stream().distinct().sorted().toList();
        }
        return database == Database.POSTGRESQL ? List.of(10_000) : List.of(1_000, 10_000, 100_000);
    }

    List<Row> rows() {
        return rows.stream().distinct().sorted().toList();
    }

    Duration round() {
        return Duration.ofMillis(Math.round(seconds * 1000));
    }

    Duration warmUp() {
        return Duration.ofMillis(Math.round(warmUp * 1000));
    }

    Server givenServer() {
        String origin = requireNonNull(url).replaceFirst("/$", "");
        return new Server(
                new Api(origin, adminToken, ""),
                new Api(origin, userToken, user),
                storage == null ? null : storage.replaceFirst("/$", ""));
    }
}
