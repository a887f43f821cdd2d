package io.keydesk.table.conversion;

import com.google.common.collect.Lists;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.StoragePath;
import io.keydesk.object.Securable;
import io.keydesk.runtime.ServerLifecycle;
import io.keydesk.storage.FolderOpener;
import io.keydesk.storage.files.Folder;
import io.keydesk.table.delta.KernelFiles;
import io.keydesk.table.state.FilteredCopy;
import io.keydesk.table.state.TableDetails;
import io.keydesk.table.state.TableStateStore;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/** Runs conversions in the background, one at a time for each table across all replicas, and stores their results. */
@Component
class Converter {
    static final int READERS_PER_CONVERSION = 6;

    /** A conversion that meets more files than this starts again on the thread for large tables. */
    private static final int MAX_FILES_OF_A_SMALL_TABLE = 2000;

    private static final int MAX_WAITING_TABLES = 200;
    private static final Duration RENEW_LEASE_AFTER = ConversionStore.LEASE.dividedBy(6);

    /** Ends a conversion for a reason that says nothing about the table. */
    static final class Stopped extends RuntimeException {
        private final boolean tooLarge;

        Stopped(boolean tooLarge) {
            super(null, null, false, false);
            this.tooLarge = tooLarge;
        }
    }

    /**
     * What a conversion came to.
     *
     * @param json the metadata, or null if the table was refused
     */
    record Outcome(ConversionState state, @Nullable String json) {}

    /**
     * A conversion that is waiting or running.
     *
     * @param outcome is empty if another replica had the lease, or has stored a result meanwhile
     */
    record Job(long submittedNanos, CompletableFuture<Optional<Outcome>> outcome) {}

    private final Map<UUID, Job> jobs = new ConcurrentHashMap<>();
    private final ConversionStore store;
    private final TableStateStore states;
    private final FolderOpener folders;
    private final ManifestIndex index;
    private final ServerLifecycle server;
    private final Clock clock;
    private final Executor small;
    private final Executor large;
    private final Executor footers;

    Converter(
            ConversionStore store,
            TableStateStore states,
            FolderOpener folders,
            ManifestIndex index,
            ServerLifecycle server,
            Clock clock,
            @Qualifier(ConversionThreads.SMALL) Executor small,
            @Qualifier(ConversionThreads.LARGE) Executor large,
            @Qualifier(ConversionThreads.FOOTERS) Executor footers) {
        this.store = store;
        this.states = states;
        this.folders = folders;
        this.index = index;
        this.server = server;
        this.clock = clock;
        this.small = small;
        this.large = large;
        this.footers = footers;
    }

    /**
     * Starts a conversion of the table, unless this replica has one already.
     *
     * @param outdated the stored state that the caller found to be of no use
     */
    Job start(Securable table, ConversionState outdated) {
        if (jobs.size() >= MAX_WAITING_TABLES && !jobs.containsKey(keyOf(table))) {
            throw new Failure(
                    ErrorCode.UNAVAILABLE, "Too many Delta tables are waiting for their Iceberg metadata. Try again.");
        }
        Job created = new Job(System.nanoTime(), new CompletableFuture<>());
        Job running = jobs.putIfAbsent(keyOf(table), created);
        if (running != null) {
            return running;
        }
        small.execute(() -> run(table, outdated, created, MAX_FILES_OF_A_SMALL_TABLE));
        return created;
    }

    /** Returns the id under which a table's conversions are kept. Each filtered copy has its own, although it shows the table's id. */
    static UUID keyOf(Securable table) {
        FilteredCopy copy = table.details(TableDetails.class).copy();
        return copy == null ? table.id() : copy.id();
    }

    private void run(Securable table, ConversionState outdated, Job job, long maxFiles) {
        try {
            Optional<Outcome> outcome = convertUnderLease(table, outdated, maxFiles);
            jobs.remove(keyOf(table));
            job.outcome().complete(outcome);
        } catch (IOException | RuntimeException | Error e) {
            if (e instanceof Stopped stopped && stopped.tooLarge && !server.isStopping()) {
                large.execute(() -> run(table, outdated, job, Long.MAX_VALUE));
                return;
            }
            jobs.remove(keyOf(table));
            if (e instanceof Stopped) {
                job.outcome().complete(Optional.empty());
            } else {
                job.outcome().completeExceptionally(e);
            }
        }
    }

    private Optional<Outcome> convertUnderLease(Securable table, ConversionState outdated, long maxFiles)
            throws IOException {
        StoragePath generatedFolder = GeneratedFiles.folderOf(table);
        UUID lease = UUID.randomUUID();
        if (server.isStopping() || !store.lease(keyOf(table), generatedFolder, lease)) {
            return Optional.empty();
        }
        boolean stored = false;
        try {
            if (!store.of(keyOf(table)).equals(outdated)) {
                return Optional.empty();
            }
            Conversion conversion = new Conversion(
                    table,
                    states.shown(table).format(),
                    folders.open(table.folder(), false),
                    new GeneratedFiles(generatedFolder, folders.open(generatedFolder, true)),
                    index,
                    new Runner(table, lease, maxFiles));
            Outcome outcome = convert(conversion, table, outdated.converted());
            stored = store.finish(keyOf(table), lease, outcome.state());
            return stored ? Optional.of(outcome) : Optional.empty();
        } finally {
            if (!stored) {
                store.release(keyOf(table), lease);
            }
        }
    }

    private Outcome convert(Conversion conversion, Securable table, ConversionState.@Nullable Converted base)
            throws IOException {
        String reason;
        try {
            Conversion.Result result = conversion.run(base);
            return new Outcome(new ConversionState(result.converted(), null), result.json());
        } catch (Stopped | DataAccessException e) {
            throw e;
        } catch (Inexpressible e) {
            reason = String.valueOf(e.getMessage());
        } catch (FileSystemException | FileNotFoundException | RuntimeException | StackOverflowError e) {
            Folder.throwIfUnreachable(e);
            reason = "Its log or one of its files cannot be read: "
                    + Failure.quote(String.valueOf(
                                    NestedExceptionUtils.getMostSpecificCause(e).getMessage())
                            .replace(KernelFiles.ROOT, table.folder().toString()))
                    + ".";
        }
        return new Outcome(
                new ConversionState(base, new ConversionState.Refusal(conversion.attempted(), reason, clock.millis())),
                null);
    }

    private final class Runner implements Conversion.Runner {
        private final Securable table;
        private final UUID lease;
        private final long maxFiles;
        private long renewedNanos = System.nanoTime();

        Runner(Securable table, UUID lease, long maxFiles) {
            this.table = table;
            this.lease = lease;
            this.maxFiles = maxFiles;
        }

        @Override
        public void proceed(long files) {
            if (files > maxFiles || server.isStopping()) {
                throw new Stopped(files > maxFiles);
            }
            if (System.nanoTime() - renewedNanos > RENEW_LEASE_AFTER.toNanos()) {
                if (!store.renew(keyOf(table), lease)) {
                    throw new Stopped(false);
                }
                renewedNanos = System.nanoTime();
            }
        }

        /** On a local disk nothing is waited for, and more threads would only take the processors from requests. */
        @Override
        public <T, R> List<R> map(List<T> items, Function<T, R> work) {
            if (table.folder().isLocal() || items.size() == 1) {
                return items.stream().map(work).toList();
            }
            List<CompletableFuture<List<R>>> parts =
                    Lists.partition(items, items.size() / READERS_PER_CONVERSION + 1).stream()
                            .map(part -> CompletableFuture.supplyAsync(
                                    () -> part.stream().map(work).toList(), footers))
                            .toList();
            try {
                CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
                        .join();
            } catch (CompletionException e) {
                throw e.getCause() instanceof RuntimeException cause ? cause : e;
            }
            return parts.stream().flatMap(part -> part.join().stream()).toList();
        }
    }
}
