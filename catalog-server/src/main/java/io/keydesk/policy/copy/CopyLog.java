package io.keydesk.policy.copy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.delta.kernel.Snapshot;
import io.keydesk.core.Failure;
import io.keydesk.policy.CopyRecipe;
import io.keydesk.storage.files.Folder;
import io.keydesk.table.delta.DeltaHistory;
import io.keydesk.table.delta.KernelFiles;
import io.keydesk.table.state.FormatState;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The Delta log of a filtered copy. It names the files and the columns, and has no statistics, since those would outlive their rows. */
final class CopyLog {
    private static final Logger LOG = LoggerFactory.getLogger(CopyLog.class);
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final int COMMITS_PER_CHECKPOINT = 50;
    private static final Map<String, String> FEATURE_BY_TYPE =
            Map.of("timestamp_ntz", "timestampNtz", "variant", "variantType");

    private final Folder folder;
    private final long nextVersion;
    private final Set<String> files = new HashSet<>();

    /** Reads the log as it is. A folder without one gives an empty log. */
    CopyLog(Folder folder) throws IOException {
        this.folder = folder;
        if (DeltaHistory.publishedCommit(folder, 0).isEmpty()) {
            this.nextVersion = 0;
            return;
        }
        DeltaHistory history = new DeltaHistory(folder, FormatState.UNTRACKED);
        Snapshot latest = history.latest();
        history.forEachFile(latest, file -> files.add(file.path()));
        this.nextVersion = latest.getVersion() + 1;
    }

    Set<String> files() {
        return files;
    }

    /**
     * Writes the commit after which the copy has just these files. It is written even if it changes nothing, so that a worker who has
     * lost its lease finds that version taken.
     */
    void commit(CopyRecipe recipe, UUID tableId, List<PartStore.DataFile> wanted, Instant now) throws IOException {
        List<ObjectNode> actions = new ArrayList<>();
        action(actions, "commitInfo")
                .put("timestamp", now.toEpochMilli())
                .put("operation", "WRITE")
                .put("engineInfo", "Keydesk")
                .putObject("operationParameters");
        if (nextVersion == 0) {
            define(actions, recipe, tableId, now);
        }
        Set<String> removed = new HashSet<>(files);
        for (PartStore.DataFile file : wanted) {
            if (!removed.remove(file.name())) {
                action(actions, "add")
                        .put("path", file.name())
                        .put("size", file.size())
                        .put("modificationTime", now.toEpochMilli())
                        .put("dataChange", true)
                        .putObject("partitionValues");
            }
        }
        removed.forEach(name -> action(actions, "remove")
                .put("path", name)
                .put("deletionTimestamp", now.toEpochMilli())
                .put("dataChange", true));
        folder.create(
                String.format(Locale.ROOT, "_delta_log/%020d.json", nextVersion),
                actions.stream().map(action -> action + "\n").collect(joining()).getBytes(UTF_8));
        if (nextVersion > 0 && nextVersion % COMMITS_PER_CHECKPOINT == 0) {
            checkpoint();
        }
    }

    private static void define(List<ObjectNode> actions, CopyRecipe recipe, UUID tableId, Instant now) {
        ObjectNode schema = JSON.createObjectNode().put("type", "struct");
        schema.putArray("fields")
                .addAll(recipe.columns().stream().map(CopyRecipe.Output::field).toList());
        Set<String> features = new TreeSet<>();
        addFeatures(schema, features);
        ObjectNode protocol = action(actions, "protocol")
                .put("minReaderVersion", features.isEmpty() ? 1 : 3)
                .put("minWriterVersion", features.isEmpty() ? 2 : 7);
        if (!features.isEmpty()) {
            protocol.putPOJO("readerFeatures", features).putPOJO("writerFeatures", features);
        }
        // The id is new each time, so that a client which has cached an earlier log in this folder sees that it is
        // another.
        ObjectNode metadata = action(actions, "metaData")
                .put("id", UUID.randomUUID().toString())
                .put("schemaString", schema.toString())
                .put("createdTime", now.toEpochMilli());
        metadata.putObject("format").put("provider", "parquet").putObject("options");
        metadata.putArray("partitionColumns");
        metadata.putObject("configuration").put("keydesk.filtered-copy-of", tableId.toString());
    }

    private static void addFeatures(JsonNode type, Set<String> features) {
        if (type.isString()) {
            Optional.ofNullable(FEATURE_BY_TYPE.get(type.asString())).ifPresent(features::add);
        } else if (type.isObject()) {
            Stream.of("elementType", "keyType", "valueType").forEach(part -> addFeatures(type.path(part), features));
            type.path("fields").forEach(field -> addFeatures(field.path("type"), features));
        }
    }

    private static ObjectNode action(List<ObjectNode> actions, String kind) {
        ObjectNode action = JSON.createObjectNode();
        actions.add(action);
        return action.putObject(kind);
    }

    /** A checkpoint only saves readers time, so its failure does not fail the commit. */
    private void checkpoint() {
        try {
            folder.delete("_delta_log/_last_checkpoint");
            new DeltaHistory(folder, FormatState.UNTRACKED).at(nextVersion).writeCheckpoint(KernelFiles.engine(folder));
        } catch (IOException | RuntimeException e) {
            LOG.warn("A filtered copy got no checkpoint: {}", Failure.quote(e.toString()));
        }
    }
}
