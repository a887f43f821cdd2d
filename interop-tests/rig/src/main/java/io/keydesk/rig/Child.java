package io.keydesk.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A process that this JVM started, and that ends with it. */
public final class Child implements AutoCloseable {
    /** Options for a JVM that ends before the optimizing compiler or a concurrent collector would pay. Only Linux has huge pages. */
    public static final List<String> SHORT_LIVED = List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:ReservedCodeCacheSize=256m",
            "-XX:-UseCodeCacheFlushing",
            "-XX:+UseSerialGC",
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:+UseTransparentHugePages");

    /** The demo's first start makes a class archive, which takes minutes on a slow machine that runs other tests too. */
    private static final Duration START_LIMIT = Duration.ofMinutes(6);

    private final Process process;
    private final Path log;

    private Child(Process process, Path log) {
        this.process = process;
        this.log = log;
    }

    public static Child start(List<String> command, Map<String, String> environment, Path log) {
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.directory(requireNonNull(log.getParent()).toFile());
        // The user's own settings must not point a demo or a test at real data.
        builder.environment()
                .keySet()
                .removeIf(name -> name.matches("(KEYDESK|SPRING|SERVER|AWS|MINIO|DATABRICKS|MLFLOW)_.*|PG.*"));
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        builder.environment().putAll(environment);
        try {
            Child child = new Child(builder.start(), log);
            child.process.getOutputStream().close();
            Scratch.closeAtExit(child);
            return child;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A program on the PATH, where bin/test and bin/demo put what they install. */
    public static Optional<Path> program(String name) {
        return Stream.of(requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, name).toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    /**
     * It lies below the ports that the system hands out itself. This JVM holds the UDP port of the same number, so that
     * no other test takes it before its server listens.
     */
    public static int freePort() {
        for (int attempt = 0; ; attempt++) {
            InetSocketAddress address = new InetSocketAddress(
                    "127.0.0.1", ThreadLocalRandom.current().nextInt(20_000, 32_000));
            try (ServerSocket probe = new ServerSocket()) {
                Scratch.closeAtExit(new DatagramSocket(address));
                probe.bind(address);
                return address.getPort();
            } catch (IOException e) {
                if (attempt == 100) {
                    throw new UncheckedIOException(e);
                }
            }
        }
    }

    /** Waits for the condition, and fails with the process's output if it exits first. */
    public Child await(BooleanSupplier ready) {
        Instant deadline = Instant.now().plus(START_LIMIT);
        while (!holds(ready)) {
            if (!process.isAlive() || Instant.now().isAfter(deadline)) {
                throw new IllegalStateException(log.getFileName() + " did not start:\n" + output());
            }
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        }
        return this;
    }

    /** Waits for something that happens in the background. */
    public static void until(BooleanSupplier condition) {
        Instant deadline = Instant.now().plus(START_LIMIT);
        while (!condition.getAsBoolean()) {
            if (Instant.now().isAfter(deadline)) {
                throw new AssertionError("It did not happen within " + START_LIMIT);
            }
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        }
    }

    private static boolean holds(BooleanSupplier condition) {
        try {
            return condition.getAsBoolean();
        } catch (UncheckedIOException notListeningYet) {
            return false;
        }
    }

    /** Waits for the process to end, and returns its status. */
    public int exitStatus() {
        return process.onExit()
                .orTimeout(START_LIMIT.toSeconds(), TimeUnit.SECONDS)
                .join()
                .exitValue();
    }

    public String output() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long pid() {
        return process.pid();
    }

    public List<ProcessHandle> descendants() {
        return process.descendants().toList();
    }

    /** SIGTERM, without waiting. */
    public void askToStop() {
        process.destroy();
    }

    /** {@code kill -9}. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join();
        kill();
    }
}
