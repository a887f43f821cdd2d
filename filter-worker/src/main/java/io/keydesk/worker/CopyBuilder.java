package io.keydesk.worker;

import com.google.common.base.Throwables;
import io.keydesk.spec.governance.CommitFilteredCopy;
import io.keydesk.spec.governance.FilterLease;
import io.keydesk.spec.governance.FilterLeaseKeys;
import io.keydesk.spec.governance.FilteredPart;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does the work of one lease. It keeps the copy's parts whose source files are all unchanged, and makes new parts of the other files. */
final class CopyBuilder {
    private static final Logger LOG = LoggerFactory.getLogger(CopyBuilder.class);
    private static final int RENEW_SECONDS = 5;

    /** A change to one source file costs its whole part, and each part is a job with a cost of its own. */
    private static final long MAX_BYTES_PER_PART = 512L << 20;

    private static final int MAX_FILES_PER_PART = 1000;

    /** A part has about this many tasks, so a larger cluster is given several parts at once. */
    private static final int CORES_PER_PART = 4;

    private final CatalogClient catalog;
    private final SparkCluster spark;
    private final FilterLease lease;
    private volatile boolean leaseHasEnded;

    CopyBuilder(CatalogClient catalog, SparkCluster spark, FilterLease lease) {
        this.catalog = catalog;
        this.spark = spark;
        this.lease = lease;
    }

    /** Returns false if the copy could not be built. A lease that the server has ended is no failure. */
    boolean run() throws InterruptedException {
        ScheduledExecutorService renewals = Executors.newSingleThreadScheduledExecutor();
        var unused = renewals.scheduleWithFixedDelay(this::renew, RENEW_SECONDS, RENEW_SECONDS, TimeUnit.SECONDS);
        try {
            build(open(catalog.keys(lease).source()));
            return true;
        } catch (InterruptedException e) {
            throw e;
        } catch (Exception e) {
            return reportFailure(e);
        } finally {
            renewals.shutdown();
            renewals.awaitTermination(RENEW_SECONDS, TimeUnit.SECONDS);
        }
    }

    private void renew() {
        try {
            catalog.renew(lease);
        } catch (IOException e) {
            if (e instanceof CatalogClient.Refused refused && refused.endsTheLease()) {
                leaseHasEnded = true;
                spark.cancelJobs();
            }
        }
    }

    private Source<?> open(Map<String, String> key) {
        return switch (lease.format()) {
            case "DELTA" -> new DeltaSource(lease, key);
            case "ICEBERG" -> new IcebergSource(lease, key);
            case "PARQUET" -> new ParquetSource(lease, key);
            default ->
                throw new Unbuildable("The worker is older than the server, and cannot read " + lease.format() + ".");
        };
    }

    private <F> void build(Source<F> source) throws IOException, InterruptedException, ExecutionException {
        long startNanos = System.nanoTime();
        Map<String, Source.DataFile<F>> unread = new LinkedHashMap<>();
        for (Source.DataFile<F> file : source.files()) {
            if (unread.put(file.digest(), file) != null) {
                throw new Unbuildable("The table names one of its files twice.");
            }
        }
        int total = unread.size();
        List<String> parts = new ArrayList<>();
        for (FilteredPart part : lease.parts()) {
            if (unread.keySet().containsAll(part.sources())
                    && (total == 0 || !part.sources().isEmpty())) {
                part.sources().forEach(unread::remove);
                parts.add(part.id());
            }
        }
        // Even a table without rows gets one file, so that a reader who lists the folder finds its columns.
        parts.addAll(writeParts(
                source, parts.isEmpty() && unread.isEmpty() ? List.of(List.of()) : inBatches(unread.values())));
        catalog.commit(lease, new CommitFilteredCopy(parts, source.version()));
        LOG.info(
                "Built a copy of {} at version {}: read {} of {} files in {} ms.",
                lease.table(),
                source.version(),
                unread.size(),
                total,
                TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos));
    }

    private static <F> List<List<Source.DataFile<F>>> inBatches(Collection<Source.DataFile<F>> files) {
        List<List<Source.DataFile<F>>> batches = new ArrayList<>();
        long bytes = 0;
        for (Source.DataFile<F> file : files) {
            if (batches.isEmpty()
                    || bytes + file.size() > MAX_BYTES_PER_PART
                    || batches.get(batches.size() - 1).size() == MAX_FILES_PER_PART) {
                batches.add(new ArrayList<>());
                bytes = 0;
            }
            batches.get(batches.size() - 1).add(file);
            bytes += file.size();
        }
        return batches;
    }

    private <F> List<String> writeParts(Source<F> source, List<List<Source.DataFile<F>>> batches)
            throws InterruptedException, ExecutionException {
        if (batches.isEmpty()) {
            return List.of();
        }
        SparkSession session = spark.session();
        ExecutorService jobs =
                Executors.newFixedThreadPool(1 + session.sparkContext().defaultParallelism() / CORES_PER_PART);
        try {
            List<String> ids = new ArrayList<>();
            for (Future<String> part : batches.stream()
                    .map(batch -> jobs.submit(() -> writePart(session, source, batch)))
                    .toList()) {
                ids.add(part.get());
            }
            return ids;
        } finally {
            jobs.shutdownNow();
            spark.cancelJobs();
        }
    }

    /** Each part asks for keys, so that a long build never meets the end of one. */
    private <F> String writePart(SparkSession session, Source<F> source, List<Source.DataFile<F>> files)
            throws IOException {
        SparkSession.setActiveSession(session);
        FilterLeaseKeys keys = catalog.keys(lease);
        String id = UUID.randomUUID().toString();
        Consumer<Dataset<Row>> write = rows -> Projection.apply(lease, rows)
                .write()
                .options(KeyedFileSystem.settingsFor(keys.scratch()))
                .parquet(lease.scratchFolder() + "/" + id);
        if (files.isEmpty()) {
            write.accept(session.createDataFrame(List.<Row>of(), Projection.schemaOf(lease)));
        } else {
            source.read(session, files.stream().map(Source.DataFile::handle).toList(), keys.source(), write);
        }
        catalog.addPart(
                lease,
                new FilteredPart(id, files.stream().map(Source.DataFile::digest).toList()));
        return id;
    }

    /** An engine's message can quote a value or a file's name, so the server is told only what kind of error it was. */
    private boolean reportFailure(Exception error) {
        List<Throwable> causes = Throwables.getCausalChain(error);
        CatalogClient.Refused refused = causes.stream()
                .filter(CatalogClient.Refused.class::isInstance)
                .map(CatalogClient.Refused.class::cast)
                .findFirst()
                .orElse(null);
        if (refused != null ? refused.endsTheLease() : leaseHasEnded) {
            LOG.info("The server has ended the lease for a copy of {}.", lease.table());
            return true;
        }
        Throwable cause = refused != null ? refused : Throwables.getRootCause(error);
        boolean isSafe = cause instanceof Unbuildable || refused != null;
        LOG.warn(
                "A copy of {} could not be built: {}",
                lease.table(),
                (isSafe ? String.valueOf(cause.getMessage()) : cause.toString())
                        .lines()
                        .findFirst()
                        .orElse(""));
        LOG.debug("The cause:", error);
        try {
            catalog.fail(
                    lease,
                    isSafe
                            ? String.valueOf(cause.getMessage())
                            : "The worker met a " + cause.getClass().getSimpleName() + ". Its log has the cause.");
        } catch (IOException e) {
            LOG.debug("The failure was not reported, and the lease will run out: {}", e.getMessage());
        }
        return false;
    }
}
