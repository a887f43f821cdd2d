package io.keydesk.worker;

import io.keydesk.spec.governance.FilterLeaseResponse;
import io.keydesk.spec.governance.RequestFilterLease;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Takes leases from the server, one after another, and builds their copies. */
@Command(
        name = "filter-worker",
        sortOptions = false,
        description = {
            "Builds the filtered copies that row filters and column masks call for.",
            "It signs in by KEYDESK_URL, KEYDESK_CLIENT_ID and KEYDESK_CLIENT_SECRET, as a service with BUILD FILTERED COPIES."
        })
public final class FilterWorker implements Callable<Integer> {
    private static final Logger LOG = LoggerFactory.getLogger(FilterWorker.class);
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final Duration PAUSE_AFTER_ERROR = Duration.ofSeconds(10);
    private static final Duration PAUSE_AFTER_FAILED_COPY = Duration.ofMinutes(1);
    private static final int MAX_CHECK_SECONDS = 86_400;

    @Option(names = "--once", description = "Exit when no work is left. The status is 1 if a copy could not be built.")
    private boolean once;

    @Option(
            names = "--check-every",
            paramLabel = "SECONDS",
            description = "How often tables are looked at for changes. Default: 10.")
    private int checkSeconds = 10;

    @Option(
            names = "--master",
            paramLabel = "URL",
            description = "The Spark cluster that does the work. Default: this machine.")
    private String master = "";

    @Option(names = "--conf", paramLabel = "NAME=VALUE", description = "A setting of Spark. It can be repeated.")
    private Map<String, String> settings = new LinkedHashMap<>();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    @SuppressWarnings("UnusedVariable")
    private boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new FilterWorker())
                .setExecutionExceptionHandler((error, command, parsed) -> {
                    command.getErr().println(error.getMessage());
                    return 1;
                })
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (checkSeconds < 0 || checkSeconds > MAX_CHECK_SECONDS) {
            throw new IllegalArgumentException("--check-every must be from 0 to 86400 seconds.");
        }
        CatalogClient catalog = new CatalogClient(
                variable("KEYDESK_URL"), variable("KEYDESK_CLIENT_ID"), variable("KEYDESK_CLIENT_SECRET"));
        try (SparkCluster spark = new SparkCluster(master, settings)) {
            return work(catalog, spark) ? 0 : 1;
        }
    }

    private static String variable(String name) {
        String value = System.getenv().getOrDefault(name, "").strip();
        if (value.isEmpty()) {
            throw new IllegalArgumentException(
                    name + " is not set. The worker needs KEYDESK_URL, KEYDESK_CLIENT_ID and KEYDESK_CLIENT_SECRET.");
        }
        return value;
    }

    /** Returns whether every copy was built. A single run looks at each source once, and tries each copy that fails once. */
    private boolean work(CatalogClient catalog, SparkCluster spark) throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        boolean allBuilt = true;
        while (true) {
            long runningMillis =
                    Duration.ofNanos(System.nanoTime() - startNanos).toMillis();
            FilterLeaseResponse offer;
            try {
                offer = catalog.lease(
                        once
                                ? new RequestFilterLease(runningMillis, runningMillis)
                                : new RequestFilterLease(
                                        Duration.ofSeconds(checkSeconds).toMillis(),
                                        PAUSE_AFTER_FAILED_COPY.toMillis()));
            } catch (IOException e) {
                if (once || (e instanceof CatalogClient.Refused refused && refused.isFinal())) {
                    throw e;
                }
                LOG.warn("No work could be taken: {}", e.getMessage());
                Thread.sleep(PAUSE_AFTER_ERROR.toMillis());
                continue;
            }
            allBuilt &= offer.failed().isEmpty();
            offer.failed().forEach(why -> LOG.warn("{}", why));
            if (offer.lease() != null) {
                allBuilt &= new CopyBuilder(catalog, spark, offer.lease()).run();
            } else if (once && !offer.more()) {
                return allBuilt;
            } else {
                Thread.sleep(PAUSE.toMillis());
            }
        }
    }
}
