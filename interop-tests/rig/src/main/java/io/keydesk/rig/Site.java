package io.keydesk.rig;

import io.keydesk.identitystub.IdentityStub;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** One installation: an identity provider, a port and a data folder, and the flags that start a server on them. */
public final class Site {
    public static final String ADMIN = "admin@example.com";
    public static final String AUDIENCE = "keydesk";

    private final IdentityStub identity = newIdentityProvider(0);
    private final Path home = Scratch.folder("server");
    private final List<String> flags = new ArrayList<>();
    private final String url;
    private String heap = "512m";
    private List<String> javaOptions = Child.SHORT_LIVED;

    public Site(int port) {
        url = "http://127.0.0.1:" + port;
        flags.addAll(List.of(
                "--server.address=127.0.0.1",
                "--server.port=" + port,
                "--keydesk.data-dir=" + dataDir(),
                "--keydesk.auth.issuers[0].url=" + identity.url(),
                "--keydesk.auth.issuers[0].audience=" + AUDIENCE,
                "--keydesk.console.client-id=keydesk-console",
                "--keydesk.auth.admins=" + ADMIN));
    }

    public static IdentityStub newIdentityProvider(int port) {
        try {
            IdentityStub stub = IdentityStub.start(port, AUDIENCE, Map.of());
            Scratch.closeAtExit(stub);
            return stub;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String unique(String stem) {
        return stem + "_" + UUID.randomUUID().toString().substring(0, 8);
    }

    /** Adds flags, each in place of an earlier one of its name. */
    public Site with(List<String> more) {
        for (String flag : more) {
            flags.removeIf(earlier -> earlier.startsWith(flag.substring(0, flag.indexOf('=') + 1)));
            flags.add(flag);
        }
        return this;
    }

    public List<String> flags() {
        return List.copyOf(flags);
    }

    /** Another server with the same settings and identity provider. It shares a database only if they name one. */
    public Site replica() {
        Site other = new Site(Child.freePort());
        return other.with(flags.stream()
                .filter(flag -> !flag.startsWith("--server.port="))
                .toList());
    }

    public Site withHeap(String size) {
        heap = size;
        return this;
    }

    /** Gives the JVM the options of the launcher and the image, in place of those that suit a short test. */
    public Site withProductionJvm() {
        javaOptions = List.of("@" + Run.project("catalog-server/jvm.options"));
        return this;
    }

    public Site withJavaOption(String option) {
        javaOptions = Stream.concat(javaOptions.stream(), Stream.of(option)).toList();
        return this;
    }

    /** Runs the built jar, without waiting for it. */
    public Child launch(Path jar) {
        return launch(ClassArchive.arguments(jar, Site::rehearse));
    }

    private Child launch(List<String> program) {
        List<String> command = new ArrayList<>(List.of(Child.java(), "-Xmx" + heap, "-XX:+ExitOnOutOfMemoryError"));
        command.addAll(javaOptions);
        command.addAll(program);
        command.addAll(flags);
        return Child.start(command, Map.of(), home.resolve(unique("server") + ".log"));
    }

    private static void rehearse(List<String> program) {
        Site site = new Site(Child.freePort());
        try (Child server = site.launch(program).await(site.anonymous()::isReady)) {
            String table = site.admin().newSchema() + ".t";
            site.admin().createTable(table).ok();
            site.admin().letRead(table, site.newUser());
            server.askToStop();
            server.exitStatus();
        }
    }

    /** Runs the built jar, and waits until it is ready. */
    public Child start(Path jar) {
        return launch(jar).await(anonymous()::isReady);
    }

    /** Runs a jar that starts too few times for an archive of its classes to pay, and waits until it is ready. */
    public Child startWithoutArchive(Path jar) {
        return launch(List.of("-jar", jar.toAbsolutePath().toString())).await(anonymous()::isReady);
    }

    public String url() {
        return url;
    }

    public Path dataDir() {
        return home.resolve("data");
    }

    public IdentityStub identity() {
        return identity;
    }

    public Api anonymous() {
        return new Api(url, null, "");
    }

    public Api admin() {
        return signIn(ADMIN);
    }

    public Api signIn(String email) {
        return new Api(url, identity.tokens().accessToken(identity.tokens().claims(email)), email);
    }

    /** With a token whose groups claim holds these. */
    public Api signIn(String email, List<String> groups) {
        return new Api(
                url,
                identity.tokens().accessToken(identity.tokens().claims(email).claim("groups", groups)),
                email);
    }

    public Api register(String email) {
        admin().post(Api.USERS, Api.json("emails", List.of(Api.json("value", email, "primary", true))))
                .expect(201);
        return signIn(email);
    }

    /** A registered user with no grants. */
    public Api newUser() {
        return register(unique("user") + "@example.com");
    }
}
