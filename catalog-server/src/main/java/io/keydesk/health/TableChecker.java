package io.keydesk.health;

import static java.util.Objects.requireNonNull;

import io.keydesk.core.Address;
import io.keydesk.core.Failure;
import io.keydesk.core.StoragePath;
import io.keydesk.object.Securable;
import io.keydesk.storage.FolderOpener;
import io.keydesk.storage.files.Folder;
import io.keydesk.storage.files.StoredFolder;
import io.keydesk.table.column.Column;
import io.keydesk.table.column.ColumnShapes;
import io.keydesk.table.conversion.ConversionHealth;
import io.keydesk.table.format.Inspection;
import io.keydesk.table.format.MissingFiles;
import io.keydesk.table.format.PlainFiles;
import io.keydesk.table.format.TableFiles;
import io.keydesk.table.format.TableFormat;
import io.keydesk.table.format.TableFormats;
import io.keydesk.table.state.TableStateStore;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Compares one table with its storage. It changes nothing, and checks no privileges. */
@Component
class TableChecker {

    private static final int MAX_FILES_LOOKED_UP = 20;
    private static final int MAX_STRAYS_SHOWN = 100;
    private static final int MAX_STRAYS_KEPT = 10_000;

    /**
     * What a check found.
     *
     * @param inspected the table's own metadata, or null if it has none that could be read
     * @param notChecked a sentence for each thing that was left out, unless a finding says that nothing could be
     *     checked
     */
    record Result(@Nullable Inspection inspected, List<Finding> findings, List<String> notChecked) {
        boolean has(Finding.Type type) {
            return findings.stream().anyMatch(finding -> finding.type() == type);
        }
    }

    /** A file in the table's folder that no version of the table names. */
    private record StrayFile(StoragePath folder, Folder.Stat file) {}

    private final FolderOpener folders;
    private final TableStateStore states;
    private final TableFormats formats;

    private final ConversionHealth conversions;

    TableChecker(FolderOpener folders, TableStateStore states, TableFormats formats, ConversionHealth conversions) {
        this.conversions = conversions;
        this.folders = folders;
        this.states = states;
        this.formats = formats;
    }

    /**
     * Checks the table. Storage that cannot be reached is a finding, and not an exception.
     *
     * @param memory is told of each further amount of memory that the check takes
     */
    Result check(Securable table, Address address, LongConsumer memory) {
        if (table.folders().isEmpty()) {
            return new Result(null, List.of(), List.of("A view has no files, and its definition was not run."));
        }
        Check check = new Check(table, address, memory);
        try {
            return new Result(check.run(), check.findings, check.notChecked);
        } catch (IOException | Failure e) {
            check.findings.clear();
            check.add(
                    Finding.Type.UNREACHABLE_STORAGE,
                    table.folder().toString(),
                    0,
                    "The storage could not be reached, so nothing is known about it: "
                            + Failure.quote(String.valueOf(e.getMessage())) + ".");
            return new Result(null, check.findings, List.of());
        }
    }

    /** The state of one running check. */
    private final class Check {
        private final Securable table;
        private final Address address;
        private final Optional<TableFormat> format;
        private final List<Finding> findings = new ArrayList<>();
        private final List<StrayFile> strays = new ArrayList<>();
        private final List<String> notChecked = new ArrayList<>();
        private final Set<TableFiles.File> neededButNotListed = new LinkedHashSet<>();
        private final LongConsumer memory;
        private boolean hasDataFile;

        /** Stray files beyond {@link #MAX_STRAYS_KEPT} are only counted, so that they cannot fill the heap. */
        private long overflowStrays;

        private long overflowBytes;
        private long totalBytes;
        private Folder.@Nullable Stat lastListed;

        Check(Securable table, Address address, LongConsumer memory) {
            this.table = table;
            this.address = address;
            this.memory = memory;
            this.format = formats.of(table);
        }

        /** Adds the findings, and returns the table's own metadata, or null if it has none that can be read. */
        @Nullable
        Inspection run() throws IOException {
            Inspection inspected = null;
            String unreadableReason = null;
            try {
                inspected = inspect();
            } catch (Inspection.Unreadable e) {
                unreadableReason = e.getMessage();
            }
            if (!listFiles(inspected)) {
                folders.open(table.folder(), false).checkMounted();
                add(Finding.Type.MISSING_STORAGE, table.folder().toString(), 0, "The table's folder holds no file.");
                return null;
            }
            if (unreadableReason != null) {
                add(Finding.Type.BAD_METADATA, table.folder().toString(), totalBytes, unreadableReason);
            } else if (inspected != null) {
                compareWithMetadata(inspected);
                checkConversion(inspected);
            } else {
                notChecked.add(PlainFiles.NO_LOG);
                if (!hasDataFile) {
                    add(
                            Finding.Type.MISSING_FILES,
                            table.folder().toString(),
                            0,
                            "The table's folder holds no data file, only markers and hidden files.");
                }
            }
            return inspected;
        }

        /** Reads the table's own metadata. It returns null for a table of plain files, which has no log. */
        private @Nullable Inspection inspect() throws IOException, Inspection.Unreadable {
            return format.isPresent() ? format.get().inspect(table, memory) : null;
        }

        /** Lists the table's folders, notes the stray and the unlisted files, and returns whether there is any file. */
        private boolean listFiles(@Nullable Inspection inspected) throws IOException {
            if (inspected != null) {
                neededButNotListed.addAll(inspected.files().needed());
            }
            boolean hasAnyFile = false;
            for (StoragePath root : table.folders()) {
                StoredFolder folder = folders.open(root, false);
                lastListed = null;
                folder.walk(file -> {
                    totalBytes += file.size();
                    // The last file is the one to probe: data files sort after the logs, and a bucket's policy may open
                    // only them.
                    lastListed = file;
                    hasDataFile = hasDataFile || PlainFiles.isData(file);
                    neededButNotListed.remove(new TableFiles.File(root, file.path()));
                    if (inspected != null && !inspected.accountsFor().test(file)) {
                        addStray(new StrayFile(root, file));
                    }
                });
                Folder.Stat last = lastListed;
                hasAnyFile |= last != null;
                if (last != null && folder.isOpenToAll(last.path())) {
                    String evidence = root.isLocal()
                            ? "Every account of the machine can read this folder"
                            : "A read without any credentials succeeded";
                    add(
                            Finding.Type.OPEN_STORAGE,
                            root.toString(),
                            0,
                            evidence + ", so grants do not protect the table.");
                }
            }
            return hasAnyFile;
        }

        private void checkConversion(Inspection inspected) throws IOException {
            ConversionHealth.Report report = conversions.check(
                    table, inspected.version(), inspected.files().outside() > 0);
            report.obstacles()
                    .forEach(reason -> add(
                            Finding.Type.NOT_CONVERTIBLE,
                            table.folder().toString(),
                            0,
                            "Iceberg's clients can be refused. " + reason));
            notChecked.addAll(report.notChecked());
        }

        private void addStray(StrayFile stray) {
            if (strays.size() < MAX_STRAYS_KEPT) {
                strays.add(stray);
            } else {
                overflowStrays++;
                overflowBytes += stray.file().size();
            }
        }

        private void compareWithMetadata(Inspection inspected) throws IOException {
            notChecked.addAll(inspected.notChecked());
            if (inspected.files().outside() > 0) {
                notChecked.add(inspected.files().outside()
                        + " of the table's data files lie outside its folder, and were not looked for.");
            }
            Inspection.Foreign foreign = inspected.foreign();
            if (foreign != null) {
                // The other writer's files would look uncommitted too, and must not be removed.
                add(
                        Finding.Type.FORKED,
                        foreign.file(),
                        0,
                        foreign.commits()
                                + " commit(s) in the table's folder did not come through this catalog, and this is the newest. "
                                + "Stop the other writer or catalog.");
                notChecked.add("The columns and files of a forked table are not checked.");
                return;
            }
            List<Column> inLog = inspected.columns();
            if (inLog != null) {
                ColumnShapes.differenceFromLog(
                                ColumnShapes.of(states.of(table.id()).columns()), ColumnShapes.of(inLog))
                        .ifPresent(difference -> add(
                                Finding.Type.BAD_METADATA,
                                table.folder().toString(),
                                0,
                                "The catalog's columns are not those of version " + inspected.version()
                                        + " of the log: " + difference
                                        + ". fix-metadata or a refresh takes them from there."));
            }
            if (!strays.isEmpty() || !neededButNotListed.isEmpty()) {
                recheckFiles();
            }
        }

        /**
         * Reads the metadata again, so that the files which a writer committed, or replaced and deleted, during the
         * listing are not reported.
         */
        private void recheckFiles() throws IOException {
            Inspection later;
            try {
                later = requireNonNull(inspect());
            } catch (Inspection.Unreadable e) {
                add(Finding.Type.BAD_METADATA, table.folder().toString(), totalBytes, String.valueOf(e.getMessage()));
                return;
            }
            neededButNotListed.retainAll(later.files().needed());
            reportMissing(later);
            strays.removeIf(stray -> later.accountsFor().test(stray.file()));
            reportStrays();
        }

        /** A listing passes over what lies behind a symbolic link, so a file counts as missing only once it was looked up. */
        private void reportMissing(Inspection current) throws IOException {
            List<TableFiles.File> first =
                    neededButNotListed.stream().limit(MAX_FILES_LOOKED_UP).toList();
            List<TableFiles.File> missing = MissingFiles.among(first, folders).missing();
            int count = missing.size() == first.size() ? neededButNotListed.size() : missing.size();
            if (count < neededButNotListed.size()) {
                notChecked.add((neededButNotListed.size() - count)
                        + " of the table's data files are not in its listing, and could not be told to be missing.");
            }
            if (count > 0) {
                add(
                        Finding.Type.MISSING_FILES,
                        missing.get(0).folder() + "/"
                                + Failure.printable(missing.get(0).path()),
                        0,
                        "Storage lacks " + count + " of the "
                                + current.files().needed().size()
                                + " data file(s) that the current version needs, and this is one. "
                                + "Restore them from a backup.");
            }
        }

        private void reportStrays() {
            String advice = " Once no writer is at work, Spark removes such files with: "
                    + format.orElseThrow().cleanUpStatement(address);
            for (StrayFile stray : strays.subList(0, Math.min(MAX_STRAYS_SHOWN, strays.size()))) {
                add(
                        Finding.Type.UNCOMMITTED_FILES,
                        stray.folder() + "/" + Failure.printable(stray.file().path()),
                        stray.file().size(),
                        "No version names this file, written at "
                                + Instant.ofEpochMilli(stray.file().modifiedMillis()) + "." + advice);
            }
            long rest = overflowStrays + Math.max(0, strays.size() - MAX_STRAYS_SHOWN);
            if (rest > 0) {
                add(
                        Finding.Type.UNCOMMITTED_FILES,
                        table.folder().toString(),
                        overflowBytes
                                + strays.stream()
                                        .skip(MAX_STRAYS_SHOWN)
                                        .mapToLong(stray -> stray.file().size())
                                        .sum(),
                        "No version names " + rest + " more files." + advice);
            }
        }

        void add(Finding.Type type, String location, long size, String message) {
            findings.add(new Finding(type, table.id(), address.toString(), location, size, message));
        }
    }
}
