package io.keydesk.table.delta;

import static io.keydesk.domain.StoragePath.lastPart;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import io.keydesk.domain.DeltaLog;
import io.keydesk.storage.Folder;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The files of a Delta log, and all the files that its versions name. */
public final class LogFiles {
    private static final String LOG = "_delta_log";
    private static final Pattern COMMIT = Pattern.compile(LOG + "/0\\d{19}\\.json");
    private static final Pattern CHECKPOINT =
            Pattern.compile(LOG + "/0\\d{19}\\.checkpoint(\\.[\\w.-]+)?\\.(parquet|json)");
    private static final int UUID_LENGTH = 20;
    private static final StructType FILE = new StructType()
            .add("path", StringType.STRING)
            .add(
                    "deletionVector",
                    new StructType().add("storageType", StringType.STRING).add("pathOrInlineDv", StringType.STRING));
    private static final StructType ACTIONS =
            new StructType().add("add", FILE).add("remove", FILE).add("cdc", FILE);

    private final Folder folder;
    private final List<Folder.Stat> listed;

    public LogFiles(Folder folder) throws IOException {
        this.folder = folder;
        this.listed = folder.list(LOG);
    }

    /** The published commits, by version. */
    public NavigableMap<Long, Folder.Stat> commits() {
        return listed.stream()
                .filter(file -> COMMIT.matcher(file.path()).matches())
                .collect(Collectors.toMap(LogFiles::version, file -> file, (one, other) -> one, TreeMap::new));
    }

    /**
     * The last part of the name of each. Writers make those unique, and it does not matter then how they spell the rest.
     *
     * @param log the commits that only the catalog knows, if it decides them
     */
    public Set<String> namedFiles(@Nullable DeltaLog log) throws IOException {
        List<Folder.Stat> sources = new ArrayList<>(commits().values());
        for (DeltaLog.Commit commit : log == null ? List.<DeltaLog.Commit>of() : log.unpublished()) {
            sources.add(new Folder.Stat(
                    LOG + "/_staged_commits/" + commit.fileName(), commit.fileSize(), commit.fileModified()));
        }
        // The first commits have been cleaned up, and the oldest checkpoint stands for them.
        if (!commits().containsKey(0L)) {
            List<Folder.Stat> checkpoints = listed.stream()
                    .filter(file -> CHECKPOINT.matcher(file.path()).matches())
                    .toList();
            checkpoints.stream()
                    .filter(file -> version(file) == version(checkpoints.get(0)))
                    .forEach(sources::add);
            folder.list(LOG + "/_sidecars").stream()
                    .filter(file -> file.path().endsWith(".parquet"))
                    .forEach(sources::add);
        }
        Engine engine = KernelFiles.engine(folder);
        Set<String> names = new HashSet<>();
        for (Folder.Stat source : sources) {
            CloseableIterator<FileStatus> file = Utils.singletonCloseableIterator(
                    FileStatus.of(KernelFiles.ROOT + "/" + source.path(), source.size(), source.modifiedMillis()));
            try (CloseableIterator<ColumnarBatch> batches = source.path().endsWith(".parquet")
                    ? engine.getParquetHandler()
                            .readParquetFiles(file, ACTIONS, Optional.empty())
                            .map(read -> read.getData())
                    : engine.getJsonHandler().readJsonFiles(file, ACTIONS, Optional.empty())) {
                batches.forEachRemaining(batch -> batch.getRows().forEachRemaining(action -> collect(action, names)));
            }
        }
        return names;
    }

    private static void collect(Row action, Set<String> names) {
        for (int kind = 0; kind < ACTIONS.length(); kind++) {
            Row file = action.isNullAt(kind) ? null : action.getStruct(kind);
            if (file != null && !file.isNullAt(0)) {
                names.add(decoded(file.getString(0)));
            }
            if (file != null && !file.isNullAt(1)) {
                String vector = file.getStruct(1).getString(1);
                names.add(
                        file.getStruct(1).getString(0).equals("u")
                                ? "deletion_vector_"
                                        + Base85Codec.decodeUUID(vector.substring(vector.length() - UUID_LENGTH))
                                        + ".bin"
                                : decoded(vector));
            }
        }
    }

    private static String decoded(String uri) {
        String name = lastPart(uri);
        try {
            return URLDecoder.decode(name.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return name;
        }
    }

    private static long version(Folder.Stat file) {
        return Long.parseLong(lastPart(file.path()).substring(0, 20));
    }
}
