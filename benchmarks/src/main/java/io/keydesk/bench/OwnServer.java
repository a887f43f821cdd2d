package io.keydesk.bench;

import static java.util.Objects.requireNonNull;

import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.Database;
import io.keydesk.rig.Minio;
import io.keydesk.rig.Postgres;
import io.keydesk.rig.Run;
import io.keydesk.rig.Scratch;
import io.keydesk.rig.Site;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The built jar as an operator would run it, with sign-in, authorization and audit on. */
final class OwnServer implements AutoCloseable {
    /** A jar that is started without the launcher gets this heap, and the JVM's own choice of all else. */
    static final String HEAP = "-Xmx512m";

    private static final Duration POLL = Duration.ofMillis(20);
    private static final Duration MAX_START_TIME = Duration.ofMinutes(10);

    private final Options options;
    private final Path jar;
    private final boolean usesLauncher;
    private final String storeUrl;
    private final Site site = new Site(Child.freePort());
    private final Path home = Scratch.folder("bench");
    private final List<String> unrecorded;
    private final @Nullable Postgres postgres;
    private @Nullable Child process;

    /** @param usesLauncher whether it runs through bin/keydesk-server, or else as {@code java -jar} */
    OwnServer(Options options, Path jar, boolean usesLauncher, Database database, Minio minio) {
        this.options = options;
        this.jar = jar;
        this.usesLauncher = usesLauncher;
        this.storeUrl = minio.url();
        unrecorded = options.javaOptions.stream()
                .filter(option -> !Options.isRecording(option))
                .toList();
        site.with(minio.settings(0))
                .with(List.of(
                        "--keydesk.storage.s3[0].access=both",
                        "--keydesk.audit.log-file=" + home.resolve("audit.log")));
        postgres = database == Database.POSTGRESQL ? Postgres.start().orElseThrow() : null;
        if (postgres != null) {
            site.with(postgres.settings());
        }
    }

    Server start() {
        restart(usesLauncher, unrecorded, site.anonymous()::isReady);
        Api admin = site.admin();
        return new Server(
                admin, site.newUser(), "s3://" + Minio.BUCKET + "/" + admin.newZone(Minio.BUCKET), storeUrl, site);
    }

    /** Returns empty on H2, where tables are made only through the API. */
    Optional<Workload.Cloning> cloning() {
        return Optional.ofNullable(postgres).map(database -> work -> {
            close();
            work.accept(new TableCloner(database));
            restart(usesLauncher, unrecorded, site.anonymous()::isReady);
        });
    }

    /** Times a start of each kind, from the launch to the first get that is answered. The last is of the kind that is then measured. */
    void timeStartUp(Results.Stage stage, BooleanSupplier answers, PrintWriter progress) {
        if (usesLauncher) {
            stage.plainStartUps().add(restart(false, unrecorded, answers));
        }
        double seconds = restart(usesLauncher, unrecorded, answers);
        stage.startUps().add(seconds);
        progress.printf(Locale.ROOT, "%s  first answer after %.2f s %s%n", stage, seconds, stage.plainStartUps());
    }

    /** Starts a fresh process, and returns its id. Only this process records, since a later one would overwrite its file. */
    long restartToMeasure() {
        restart(usesLauncher, options.javaOptions, site.anonymous()::isReady);
        return requireNonNull(process).pid();
    }

    /** Returns the seconds from the launch until the condition holds. */
    private double restart(boolean throughLauncher, List<String> javaOptions, BooleanSupplier ready) {
        close();
        List<String> command = new ArrayList<>();
        if (throughLauncher) {
            command.add(Run.project("bin/keydesk-server"));
        } else {
            command.addAll(List.of(Child.java(), HEAP, "-XX:+ExitOnOutOfMemoryError"));
            command.addAll(javaOptions);
            command.addAll(List.of("-jar", jar.toAbsolutePath().toString()));
        }
        command.addAll(site.flags());
        long start = System.nanoTime();
        Child started = Child.start(
                command,
                Map.of("KEYDESK_JAR", jar.toAbsolutePath().toString(), "JAVA_OPTS", String.join(" ", javaOptions)),
                home.resolve(Site.unique("server") + ".log"));
        process = started;
        while (!holds(ready)) {
            if (ProcessHandle.of(started.pid()).isEmpty() || System.nanoTime() - start > MAX_START_TIME.toNanos()) {
                throw new RunFailed("The server did not start:\n" + endOfLog());
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        return (System.nanoTime() - start) / 1e9;
    }

    private static boolean holds(BooleanSupplier ready) {
        try {
            return ready.getAsBoolean();
        } catch (UncheckedIOException notListening) {
            return false;
        }
    }

    OptionalDouble residentMegabytes() {
        return residentMegabytes(requireNonNull(process));
    }

    /** Empty on a system without Linux's {@code /proc}. */
    static OptionalDouble residentMegabytes(Child process) {
        try (Stream<String> lines = Files.lines(Path.of("/proc", Long.toString(process.pid()), "status"))) {
            return lines.filter(line -> line.startsWith("VmRSS:"))
                    .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
                    .findFirst();
        } catch (IOException e) {
            return OptionalDouble.empty();
        }
    }

    String endOfLog() {
        String log = process == null ? "" : process.output();
        return log.substring(Math.max(0, log.length() - 4000));
    }

    @Override
    public void close() {
        if (process != null) {
            process.close();
        }
    }
}
