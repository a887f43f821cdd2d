package io.keydesk.rig;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A real PostgreSQL server with one empty database. */
public final class Postgres {
    public static final String USER = "keydesk";

    private final int port = Child.freePort();

    private @Nullable Child server;

    private Postgres() {}

    /** Empty if PostgreSQL is not installed. */
    public static Optional<Postgres> start() {
        return Child.program("initdb").map(initdb -> {
            try {
                return new Postgres().run(requireNonNull(initdb.toRealPath().getParent()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private Postgres run(Path programs) throws IOException {
        Path home = Scratch.folder("postgres");
        List<String> asOwner = new ArrayList<>();
        // PostgreSQL refuses to run as root.
        if (System.getProperty("user.name").equals("root")) {
            Files.setOwner(
                    home, home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
            asOwner.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
        }
        String data = home.resolve("data").toString();
        Child init = launch(
                asOwner,
                home,
                programs.resolve("initdb"),
                "-D",
                data,
                "-U",
                USER,
                "-A",
                "trust",
                "-E",
                "UTF8",
                "--no-locale",
                "--no-sync");
        if (init.exitStatus() != 0) {
            throw new IllegalStateException(init.output());
        }
        Child server = launch(
                asOwner,
                home,
                programs.resolve("postgres"),
                "-D",
                data,
                "-h",
                "127.0.0.1",
                "-p",
                String.valueOf(port),
                "-k",
                "");
        // SIGTERM would wait for every client to leave.
        Scratch.closeAtExit(
                () -> launch(asOwner, home, programs.resolve("pg_ctl"), "stop", "-D", data, "-m", "immediate")
                        .exitStatus());
        this.server = server.await(() -> server.output().contains("ready to accept connections"));
        return this;
    }

    private static Child launch(List<String> asOwner, Path home, Path program, String... arguments) {
        List<String> command = new ArrayList<>(asOwner);
        command.add(program.toString());
        command.addAll(List.of(arguments));
        return Child.start(command, Map.of("LC_ALL", "C"), home.resolve(program.getFileName() + ".log"));
    }

    public String log() {
        return requireNonNull(server).output();
    }

    public String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
    }

    /** The server's flags for this database. */
    public List<String> settings() {
        return List.of("--spring.datasource.url=" + url(), "--spring.datasource.username=" + USER);
    }
}
