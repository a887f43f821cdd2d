package io.keydesk.table.conversion;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.keydesk.authz.Authorized;
import io.keydesk.authz.Operation;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.StoragePath;
import io.keydesk.db.cache.CacheValidator;
import io.keydesk.object.Securable;
import io.keydesk.request.Bulkhead;
import io.keydesk.storage.FolderOpener;
import io.keydesk.storage.files.Folder;
import io.keydesk.table.delta.DeltaVersion;
import io.keydesk.table.state.DeltaLog;
import io.keydesk.table.state.TableState;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.springframework.stereotype.Service;

/** Gives the Iceberg metadata of a Delta table's latest version, and has it made when it is first asked for. */
@Service
public class ConversionService {
    private static final Duration MAX_WAIT = Duration.ofSeconds(10);
    private static final Duration PAUSE_FOR_ANOTHER_REPLICA = Duration.ofMillis(100);

    /**
     * A refusal can be mended without a commit, as by restoring a file, and generated files can be deleted. So neither is
     * trusted for long.
     */
    private static final Duration RETRY_REFUSAL_AFTER = Duration.ofMinutes(5);

    private static final Duration KEEP_IN_MEMORY = Duration.ofMinutes(1);
    private static final int HEAP_TO_CACHE_RATIO = 16;
    private static final int ENTRY_BYTES = 1000;

    public record Metadata(String file, String json) {}

    /** A failover can undo commits, after which a version's number means another commit. */
    private record CacheKey(UUID tableId, long generation) {}

    private record Cached(ConversionState.Converted converted, Metadata metadata) {}

    private final Cache<CacheKey, Cached> cache = Caffeine.newBuilder()
            .maximumWeight(Runtime.getRuntime().maxMemory() / HEAP_TO_CACHE_RATIO)
            .<CacheKey, Cached>weigher(
                    (key, cached) -> ENTRY_BYTES + 2 * cached.metadata().json().length())
            .expireAfterWrite(KEEP_IN_MEMORY)
            .build();
    private final Bulkhead waitingForConversions = new Bulkhead("The conversion of Delta tables");
    private final Bulkhead waitingForLogs = new Bulkhead("The storage of Delta tables");
    private final ConversionStore store;
    private final Converter converter;
    private final FolderOpener folders;
    private final CacheValidator cacheValidator;
    private final Clock clock;

    ConversionService(
            ConversionStore store,
            Converter converter,
            FolderOpener folders,
            CacheValidator cacheValidator,
            Clock clock) {
        this.store = store;
        this.converter = converter;
        this.folders = folders;
        this.cacheValidator = cacheValidator;
        this.clock = clock;
    }

    /**
     * Returns metadata that is no older than the table was when this was called, or fails.
     *
     * @param state the table's state as this request has read it
     * @param userAgent names the client, since some misread some tables
     */
    public Metadata load(Authorized table, TableState state, String userAgent) {
        long startNanos = System.nanoTime();
        Securable target = table.target();
        CacheKey key = new CacheKey(Converter.keyOf(target), cacheValidator.generation());
        Cached cached = cache.getIfPresent(key);
        if (cached == null || !isCurrent(target, state, cached.converted().version())) {
            cached = waitingForConversions.call(() -> awaitCurrent(table, state, startNanos));
            cache.put(key, cached);
        }
        for (ReaderFlaw flaw : cached.converted().flaws()) {
            if (flaw.affects(userAgent)) {
                throw refusal(table, flaw.reason());
            }
        }
        return cached.metadata();
    }

    /** Forgets the conversions of a filtered copy whose files have been deleted. */
    public void forget(UUID copyId) {
        store.forget(copyId);
    }

    /** The catalog knows a managed table's version. For any other, the log must still have this commit, and none after it. */
    private boolean isCurrent(Securable table, TableState state, DeltaVersion version) {
        Optional<DeltaLog> managed = state.deltaLog();
        if (managed.isPresent()) {
            return version.number() >= managed.get().latestVersion();
        }
        Folder folder = folders.open(table.folder(), false);
        return waitingForLogs.call(() -> {
            try {
                return version.isLatestIn(folder);
            } catch (IOException e) {
                throw Folder.failure("The table's log could not be read", e);
            }
        });
    }

    private Cached awaitCurrent(Authorized table, TableState state, long startNanos) {
        Securable target = table.target();
        long deadline = startNanos + MAX_WAIT.toNanos();
        while (System.nanoTime() - deadline < 0) {
            ConversionState stored = store.of(Converter.keyOf(target));
            ConversionState.Refusal refused = stored.refusal();
            if (refused != null
                    && refused.version().number() >= 0
                    && clock.millis() - refused.atMillis() < RETRY_REFUSAL_AFTER.toMillis()
                    && isCurrent(target, state, refused.version())) {
                throw refusal(table, refused.reason());
            }
            ConversionState.Converted converted = stored.converted();
            Optional<String> json = converted != null && isCurrent(target, state, converted.version())
                    ? read(target, converted)
                    : Optional.empty();
            if (converted != null && json.isPresent()) {
                return cached(target, converted, json.get());
            }
            Converter.Job job = converter.start(target, stored);
            Optional<Converter.Outcome> outcome = await(job, deadline);
            // A conversion that began before this request may have missed a commit that the caller has seen.
            if (outcome.isPresent() && job.submittedNanos() - startNanos >= 0) {
                return resultOf(table, outcome.get());
            }
            if (outcome.isEmpty()) {
                LockSupport.parkNanos(PAUSE_FOR_ANOTHER_REPLICA.toNanos());
            }
        }
        throw new Failure(
                ErrorCode.UNAVAILABLE,
                "The Iceberg metadata of the table's latest version is still being written. Try again.");
    }

    private static Cached resultOf(Authorized table, Converter.Outcome outcome) {
        ConversionState.Refusal refused = outcome.state().refusal();
        if (refused != null) {
            throw refusal(table, refused.reason());
        }
        return cached(table.target(), requireNonNull(outcome.state().converted()), requireNonNull(outcome.json()));
    }

    private static Cached cached(Securable table, ConversionState.Converted converted, String json) {
        return new Cached(
                converted, new Metadata(GeneratedFiles.folderOf(table).literal() + "/" + converted.file(), json));
    }

    private Optional<String> read(Securable table, ConversionState.Converted converted) {
        StoragePath folder = GeneratedFiles.folderOf(table);
        try {
            return new GeneratedFiles(folder, folders.open(folder, false)).readVerified(converted);
        } catch (IOException e) {
            throw Folder.failure("The table's Iceberg metadata could not be read", e);
        }
    }

    private static Optional<Converter.Outcome> await(Converter.Job job, long deadline) {
        try {
            return job.outcome().get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure(ErrorCode.UNAVAILABLE, "The server is stopping. Try again.");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException storage) {
                throw Folder.failure("The table's Iceberg metadata could not be written", storage);
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e.getCause());
        }
    }

    /** A reason can name a file or a partition value, which someone who only browses must not learn. */
    private static Failure refusal(Authorized table, String reason) {
        return new Failure(
                ErrorCode.FAILED_PRECONDITION,
                "The Delta " + table.address().phrase() + " cannot be served to this Iceberg client. "
                        + (table.permits(Operation.CHECK_HEALTH)
                                ? reason
                                : "Its owner can see why with keydesk health."));
    }
}
