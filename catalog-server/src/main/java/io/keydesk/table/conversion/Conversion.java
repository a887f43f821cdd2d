package io.keydesk.table.conversion;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.delta.kernel.Snapshot;
import io.keydesk.core.Failure;
import io.keydesk.object.Securable;
import io.keydesk.storage.files.Folder;
import io.keydesk.table.delta.DeltaHistory;
import io.keydesk.table.delta.DeltaVersion;
import io.keydesk.table.state.DeltaLog;
import io.keydesk.table.state.FormatState;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Converts one Delta table's latest version: from the commits since the last conversion if it can, and otherwise from all its files. */
final class Conversion {
    private static final Logger LOG = LoggerFactory.getLogger(Conversion.class);
    private static final int FILES_PER_MANIFEST = 1000;

    /** After more changes than these, starting afresh costs less and holds fewer of them in memory. */
    private static final int MAX_CHANGED_FILES = 50_000;

    private static final int MAX_COMMITS = 2000;
    private static final int MAX_STATISTICS_LENGTH = 16 << 20;

    /** What a conversion needs from whoever runs it. */
    interface Runner {
        /** Is told how many files the conversion has met so far, before it reads them. It throws to end the conversion. */
        void proceed(long files);

        <T, R> List<R> map(List<T> items, Function<T, R> work);
    }

    record Result(ConversionState.Converted converted, String json) {}

    private final Securable table;
    private final Folder folder;
    private final DeltaHistory history;
    private final GeneratedFiles generated;
    private final ManifestIndex index;
    private final Runner runner;

    /** This is null unless the catalog decides the commits. */
    private final @Nullable DeltaLog managedLog;

    private DeltaVersion attempted = new DeltaVersion(-1, 0, 0);
    private long filesMet;

    Conversion(
            Securable table,
            FormatState format,
            Folder folder,
            GeneratedFiles generated,
            ManifestIndex index,
            Runner runner) {
        this.table = table;
        this.folder = folder;
        this.history = new DeltaHistory(folder, format);
        this.generated = generated;
        this.index = index;
        this.runner = runner;
        this.managedLog = format instanceof FormatState.CatalogManagedDelta managed ? managed.log() : null;
    }

    /** Returns the version that the conversion was about, as far as it came to know it. */
    DeltaVersion attempted() {
        return attempted;
    }

    /** An attempt that fails leaves no file behind, since it may be repeated after every commit. */
    Result run(ConversionState.@Nullable Converted base) throws IOException {
        try {
            return continueOrRebuild(base);
        } catch (IOException | RuntimeException e) {
            generated.deleteWhatWasWritten();
            throw e;
        }
    }

    private Result continueOrRebuild(ConversionState.@Nullable Converted base) throws IOException {
        Optional<Result> continued = Optional.empty();
        try {
            continued = base == null ? continued : continueFrom(base);
        } catch (Inexpressible | Converter.Stopped e) {
            throw e;
        } catch (FileNotFoundException | RuntimeException e) {
            // Anyone who can write to the table can delete or damage the generated files.
            Folder.throwIfUnreachable(e);
            LOG.info("The Iceberg metadata of table {} is made afresh: {}", table.id(), Failure.quote(e.toString()));
        }
        return continued.isPresent() ? continued.get() : rebuild();
    }

    private Result rebuild() throws IOException {
        Snapshot snapshot = history.latest();
        attempted = DeltaVersion.of(snapshot.getVersion(), history.commitFile(snapshot.getVersion()));
        TableLayout layout = SchemaConverter.convert(snapshot, null);
        StrayColumns strays = new StrayColumns();
        MetadataBuilder builder = new MetadataBuilder(MetadataBuilder.empty(table, layout), generated, index);
        FileConverter files = new FileConverter(table.folder(), folder, layout, history, builder.vectorFiles(), strays);
        List<DeltaHistory.Added> batch = new ArrayList<>();
        history.forEachFile(snapshot, file -> {
            if (batch.size() == FILES_PER_MANIFEST) {
                add(batch, files, builder);
                batch.clear();
            }
            batch.add(file);
        });
        add(batch, files, builder);
        return finish(builder, layout.properties(strays), files.flaws());
    }

    private void add(List<DeltaHistory.Added> batch, FileConverter files, MetadataBuilder builder) {
        filesMet += batch.size();
        runner.proceed(filesMet);
        try {
            if (!batch.isEmpty()) {
                builder.add(runner.map(batch, files::convert));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns empty if the earlier conversion is of no use. */
    private Optional<Result> continueFrom(ConversionState.Converted base) throws IOException {
        long version = base.version().number();
        attempted = base.version();
        if (managedLog == null && !attempted.equals(DeltaVersion.of(version, history.commitFile(version)))) {
            return Optional.empty();
        }
        Changes changes = new Changes();
        for (Optional<Folder.Stat> commit = history.commitFile(version + 1);
                commit.isPresent();
                commit = history.commitFile(attempted.number() + 1)) {
            changes.addedByCommit.clear();
            history.read(commit.get(), changes);
            attempted = DeltaVersion.of(attempted.number() + 1, commit);
            if (changes.isFull() || attempted.number() - version > MAX_COMMITS) {
                return Optional.empty();
            }
        }
        if (attempted.number() == version || (managedLog != null && attempted.number() < managedLog.latestVersion())) {
            return Optional.empty();
        }
        TableMetadata before = generated
                .readVerified(base)
                .map(TableMetadataParser::fromJson)
                .orElseThrow(() -> new FileNotFoundException(base.file()));
        MetadataBuilder builder = new MetadataBuilder(before, generated, index);
        TableLayout layout = TableLayout.of(before);
        StrayColumns strays = new StrayColumns();
        strays.addDifference(TableLayout.publishedNames(before), layout.names());
        if (changes.redefined) {
            TableLayout next = SchemaConverter.convert(history.at(attempted.number()), layout);
            strays.addDifference(layout.names(), next.names());
            if (!next.continues(layout) || strays.meets(next.names())) {
                return Optional.empty();
            }
            builder.setLayout(next);
            layout = next;
        }
        // A flaw may have gone with the files that had it, which only a look at all the others can tell.
        if (!base.flaws().isEmpty() && changes.replacesMostOf(before)) {
            return Optional.empty();
        }
        builder.remove(changes.files.keySet());
        FileConverter files = new FileConverter(table.folder(), folder, layout, history, builder.vectorFiles(), strays);
        for (List<DeltaHistory.Added> batch : Lists.partition(
                changes.files.values().stream().flatMap(Optional::stream).toList(), FILES_PER_MANIFEST)) {
            add(batch, files, builder);
        }
        return Optional.of(finish(builder, layout.properties(strays), Sets.union(base.flaws(), files.flaws())));
    }

    /** What a run of commits comes to. Each file that it names is there in the end as it was last added, or is gone. */
    private final class Changes implements DeltaHistory.CommitVisitor {
        final Map<String, Optional<DeltaHistory.Added>> files = new LinkedHashMap<>();

        /** A commit that gives a file a new deletion vector both removes and adds it, in any order. */
        final Set<String> addedByCommit = new HashSet<>();

        boolean redefined;
        private long statisticsLength;

        @Override
        public void added(DeltaHistory.Added file) {
            if (hasRoom()) {
                statisticsLength += requireNonNullElse(file.statistics(), "").length();
                addedByCommit.add(keyOf(file.path()));
                files.put(keyOf(file.path()), Optional.of(file));
            }
        }

        @Override
        public void removed(String path) {
            if (hasRoom() && !addedByCommit.contains(keyOf(path))) {
                files.put(keyOf(path), Optional.empty());
            }
        }

        @Override
        public void redefined() {
            redefined = true;
        }

        private boolean hasRoom() {
            runner.proceed(files.size());
            return !isFull();
        }

        boolean isFull() {
            return files.size() > MAX_CHANGED_FILES || statisticsLength > MAX_STATISTICS_LENGTH;
        }

        private String keyOf(String path) {
            return FileConverter.locationOf(table.folder(), path).orElse(path);
        }

        boolean replacesMostOf(TableMetadata before) {
            long total = Long.parseLong(before.currentSnapshot().summary().getOrDefault("total-data-files", "0"));
            return total <= FILES_PER_MANIFEST
                    ? files.containsValue(Optional.empty())
                    : 2L * Collections.frequency(files.values(), Optional.empty()) >= total;
        }
    }

    private Result finish(MetadataBuilder builder, Map<String, String> properties, Set<ReaderFlaw> flaws)
            throws IOException {
        String json = TableMetadataParser.toJson(builder.finish(attempted.number(), properties));
        String file = String.format(Locale.ROOT, "%05d-%s.metadata.json", attempted.number(), UUID.randomUUID());
        generated.write(file, json.getBytes(UTF_8));
        return new Result(
                new ConversionState.Converted(attempted, file, ConversionState.digestOf(json), Set.copyOf(flaws)),
                json);
    }
}
