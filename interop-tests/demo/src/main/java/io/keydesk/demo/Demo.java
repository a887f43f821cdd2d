package io.keydesk.demo;

import static java.util.Objects.requireNonNullElse;

import io.keydesk.rig.Api;
import io.keydesk.rig.FilterWorker;
import io.keydesk.rig.Minio;
import io.keydesk.rig.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the parts, runs the walk-through, and then keeps them running. */
public final class Demo {
    private Demo() {}

    /** The arguments are the server's jar, its port, whether to exit after the walk-through, and whether that is the one of policies. */
    public static void main(String[] args) throws InterruptedException {
        ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME))
                .setLevel(ch.qos.logback.classic.Level.OFF);
        try {
            run(
                    Path.of(args[0]),
                    Integer.parseInt(args[1]),
                    Boolean.parseBoolean(args[2]),
                    Boolean.parseBoolean(args[3]));
        } catch (IOException | RuntimeException | AssertionError e) {
            System.err.println("\nThe demo stopped: " + requireNonNullElse(e.getMessage(), e));
            System.exit(1);
        }
        System.exit(0);
    }

    private static void run(Path jar, int port, boolean once, boolean policies)
            throws IOException, InterruptedException {
        Site site = new Site(port).withProductionJvm();
        Optional<Minio> minio = Minio.start();
        minio.ifPresent(store -> site.with(store.settings(0)));
        System.out.println("Starting the identity stub (not for production), " + (minio.isPresent() ? "MinIO " : "")
                + "and Keydesk on H2...");
        site.start(jar);
        TaxiSchema taxi = new TaxiSchema(site.admin(), minio.orElse(null));
        if (policies) {
            FilterWorker worker = FilterWorker.register(site);
            new PolicyWalkThrough(site, taxi, worker).run();
            if (!once) {
                // Whoever goes on to change a policy needs new copies.
                worker.start(PolicyWalkThrough.WORKER_JVM);
            }
        } else {
            new WalkThrough(site, taxi).run();
        }
        if (once) {
            return;
        }
        System.out.printf(
                """

                Still running. Ctrl-C stops everything and removes its data.

                  Console      %1$s/ui   (sign in as admin@example.com or analyst@example.com)
                  Keydesk      %1$s   (API reference: %1$s/swagger-ui.html)
                  Identity     %2$s   (a token for anyone: %2$s/demo-token?user=NAME)
                  Storage      %3$s

                To go on, paste this into another terminal:

                export UC=%1$s%4$s
                export ADMIN=%5$s
                export ANALYST=%6$s
                curl -H "Authorization: Bearer $ADMIN" $UC/tables/%7$s
                """,
                site.url(),
                site.identity().url(),
                minio.map(Minio::url).orElse(site.dataDir().resolve("warehouse").toString()),
                Api.UNITY,
                site.admin().token(),
                site.signIn(WalkThrough.ANALYST).token(),
                policies ? PolicyWalkThrough.PAYMENTS : WalkThrough.TRIPS);
        Thread.currentThread().join();
    }
}
