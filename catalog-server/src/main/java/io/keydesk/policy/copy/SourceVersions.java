package io.keydesk.policy.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.keydesk.change.Actor;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.db.StoredJson;
import io.keydesk.object.Securable;
import io.keydesk.request.Bulkhead;
import io.keydesk.storage.FolderOpener;
import io.keydesk.storage.files.Folder;
import io.keydesk.table.delta.DeltaColumnRefresher;
import io.keydesk.table.delta.DeltaHistory;
import io.keydesk.table.delta.DeltaVersion;
import io.keydesk.table.format.PlainFiles;
import io.keydesk.table.state.DataFormat;
import io.keydesk.table.state.DeltaLog;
import io.keydesk.table.state.IcebergPointer;
import io.keydesk.table.state.TableDetails;
import io.keydesk.table.state.TableStateStore;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Tells which version of a table is its latest, without reading any of its rows. A version is compared by a text, its mark. */
@Component
public class SourceVersions {
    private static final Actor ACTOR = Actor.server("refresh");

    /**
     * The version of a table that a worker is to read.
     *
     * @param deltaVersion null unless it is a Delta table
     * @param log null unless the catalog decides its commits
     * @param metadataFile null unless it is an Iceberg table
     */
    public record Pinned(
            String mark,
            @Nullable Long deltaVersion,
            @Nullable DeltaLog log,
            @Nullable String metadataFile) {}

    private final Bulkhead waiting = new Bulkhead("The storage of tables with filtered copies");
    private final TableStateStore states;
    private final FolderOpener folders;
    private final DeltaColumnRefresher columnRefresher;

    SourceVersions(TableStateStore states, FolderOpener folders, DeltaColumnRefresher columnRefresher) {
        this.states = states;
        this.folders = folders;
        this.columnRefresher = columnRefresher;
    }

    /** For a Delta table this also brings the catalog's columns up to its log, since engines change them without telling the catalog. */
    Pinned pin(List<Securable> chain) {
        Securable table = chain.get(chain.size() - 1);
        return reading(() -> {
            if (formatOf(table) != DataFormat.DELTA) {
                Optional<String> metadataFile = metadataFileOf(table);
                return new Pinned(
                        metadataFile.isPresent() ? metadataFile.get() : digestOfListing(table),
                        null,
                        null,
                        metadataFile.orElse(null));
            }
            long version = columnRefresher.refresh(table, Securable.addressOf(chain), ACTOR);
            DeltaLog log = states.of(table.id()).deltaLog().orElse(null);
            Optional<Folder.Stat> commit = log == null
                    ? DeltaHistory.publishedCommit(folders.open(table.folder(), false), version)
                    : Optional.empty();
            return new Pinned(StoredJson.write(DeltaVersion.of(version, commit)), version, log, null);
        });
    }

    boolean isLatest(Securable table, String mark) {
        if (formatOf(table) == DataFormat.ICEBERG) {
            return metadataFileOf(table).orElseThrow().equals(mark);
        }
        if (formatOf(table) != DataFormat.DELTA) {
            return reading(() -> digestOfListing(table)).equals(mark);
        }
        DeltaVersion version = StoredJson.read(mark, DeltaVersion.class);
        return states.of(table.id())
                .deltaLog()
                .map(log -> log.latestVersion() == version.number())
                .orElseGet(() -> reading(() -> version.isLatestIn(folders.open(table.folder(), false))));
    }

    private static @Nullable DataFormat formatOf(Securable table) {
        return table.details(TableDetails.class).format();
    }

    private Optional<String> metadataFileOf(Securable table) {
        return states.of(table.id()).icebergPointer().map(IcebergPointer::file);
    }

    /** A walk has no set order, so the files' digests are added up. */
    private String digestOfListing(Securable table) throws IOException {
        LongAdder sum = new LongAdder();
        folders.open(table.folder(), false).walk(file -> {
            if (PlainFiles.isData(file)) {
                sum.add(Hashing.sha256().hashString(file.toString(), UTF_8).asLong());
            }
        });
        return Long.toHexString(sum.sum());
    }

    private interface Read<R> {
        R run() throws IOException;
    }

    /** A store's error can name a file, and so a partition's value. Restricted readers see this failure, so it quotes nothing. */
    private <R> R reading(Read<R> read) {
        return waiting.call(() -> {
            try {
                return read.run();
            } catch (IOException | Failure e) {
                throw new Failure(
                        ErrorCode.UNAVAILABLE,
                        "The table's own files or log could not be read. A check of its health says why.");
            }
        });
    }
}
