package io.keydesk.health;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.keydesk.domain.Address;
import io.keydesk.domain.Column;
import io.keydesk.domain.DataFormat;
import io.keydesk.domain.Details;
import io.keydesk.domain.Failure;
import io.keydesk.domain.Finding;
import io.keydesk.domain.Name;
import io.keydesk.domain.Securable;
import io.keydesk.domain.StoragePath;
import io.keydesk.storage.Folder;
import io.keydesk.storage.Folders;
import io.keydesk.storage.LocalFolder;
import io.keydesk.storage.StoredFolder;
import io.keydesk.store.TableStates;
import io.keydesk.table.DeltaInspection;
import io.keydesk.table.Inspected;
import io.keydesk.table.iceberg.IcebergInspection;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Looks at one table's storage. It changes nothing, and checks no privileges. */
@Component
class Checkup {
    private static final int FILES_SHOWN = 100;
    private static final int FILES_KEPT = 10_000;

    /** @param inspected null unless the table has metadata of its own that could be read */
    record Result(@Nullable Inspected inspected, List<Finding> findings) {
        boolean has(Finding.Type type) {
            return findings.stream().anyMatch(finding -> finding.type() == type);
        }
    }

    private record Stray(StoragePath folder, Folder.Stat file) {}

    private final Folders folders;
    private final TableStates states;
    private final DeltaInspection delta;
    private final IcebergInspection iceberg;

    Checkup(Folders folders, TableStates states, DeltaInspection delta, IcebergInspection iceberg) {
        this.folders = folders;
        this.states = states;
        this.delta = delta;
        this.iceberg = iceberg;
    }

    Result of(Securable table, Address address) {
        Visit visit = new Visit(table, address);
        try {
            return table.folders().isEmpty() ? new Result(null, List.of()) : new Result(visit.run(), visit.findings);
        } catch (IOException | Failure e) {
            visit.findings.clear();
            visit.add(
                    Finding.Type.UNREACHABLE_STORAGE,
                    table.folder().toString(),
                    0,
                    "The storage could not be reached, so nothing is known about it: "
                            + Failure.quote(String.valueOf(e.getMessage())) + ".");
            return new Result(null, visit.findings);
        }
    }

    private final class Visit {
        private final Securable table;
        private final Address address;
        private final DataFormat format;
        private final List<Finding> findings = new ArrayList<>();
        private final List<Stray> strays = new ArrayList<>();
        private long moreStrays;
        private long moreBytes;
        private long bytes;
        private Folder.@Nullable Stat sample;

        Visit(Securable table, Address address) {
            this.table = table;
            this.address = address;
            this.format = requireNonNullElse(table.details(Details.Table.class).format(), DataFormat.TEXT);
        }

        @Nullable
        Inspected run() throws IOException {
            Inspected inspected = null;
            String flaw = null;
            try {
                inspected = inspect();
            } catch (Inspected.Unreadable e) {
                flaw = e.getMessage();
            }
            if (!walk(inspected)) {
                checkMounted();
                add(Finding.Type.MISSING_STORAGE, table.folder().toString(), 0, "The table's folder holds no file.");
                return null;
            }
            if (flaw != null) {
                add(Finding.Type.BAD_METADATA, table.folder().toString(), bytes, flaw);
            } else if (inspected != null) {
                judge(inspected);
            }
            return inspected;
        }

        private @Nullable Inspected inspect() throws IOException, Inspected.Unreadable {
            return format == DataFormat.DELTA
                    ? delta.inspect(table)
                    : format == DataFormat.ICEBERG ? iceberg.inspect(table) : null;
        }

        /** Returns whether there is any file. */
        private boolean walk(@Nullable Inspected inspected) throws IOException {
            boolean any = false;
            for (StoragePath root : table.folders()) {
                StoredFolder folder = folders.open(root, false);
                sample = null;
                folder.walk(file -> {
                    bytes += file.size();
                    // Data files sort after the logs, and are what a policy would leave open.
                    sample = file;
                    if (inspected != null && !inspected.accountsFor().test(file)) {
                        stray(new Stray(root, file));
                    }
                });
                Folder.Stat last = sample;
                any |= last != null;
                if (last != null && folder.isOpenToAll(last.path())) {
                    add(
                            Finding.Type.OPEN_STORAGE,
                            root.toString(),
                            0,
                            (root.isLocal()
                                            ? "Every account of the machine can read this folder"
                                            : "A read without any credentials succeeded")
                                    + ", so grants do not protect the table.");
                }
            }
            return any;
        }

        private void stray(Stray stray) {
            if (strays.size() < FILES_KEPT) {
                strays.add(stray);
            } else {
                moreStrays++;
                moreBytes += stray.file().size();
            }
        }

        /** A table's folder can be missing. If the one above it is too, its disk is probably not mounted. */
        private void checkMounted() throws IOException {
            StoragePath above = table.folder().parent();
            if (above.isLocal() && !new LocalFolder(above).exists()) {
                throw new IOException(above + " is not there either. Is its disk mounted?");
            }
        }

        private void judge(Inspected inspected) throws IOException {
            Inspected.Foreign foreign = inspected.foreign();
            if (foreign != null) {
                // The other writer's files would look uncommitted too, and must not be removed.
                add(
                        Finding.Type.FORKED,
                        foreign.file(),
                        0,
                        foreign.commits()
                                + " commit(s) in the table's folder did not come through this catalog, and this is the newest. Stop the other writer or catalog.");
                return;
            }
            List<String> known =
                    states.of(table.id()).columns().stream().map(Column::name).toList();
            if (inspected.columns() != null && !folded(inspected.columns()).equals(folded(known))) {
                add(
                        Finding.Type.BAD_METADATA,
                        table.folder().toString(),
                        0,
                        "The catalog's columns are not those of version " + inspected.version()
                                + " of the log. fix-metadata or a refresh takes them from there.");
            }
            if (!strays.isEmpty()) {
                reportStrays();
            }
        }

        /** A second look clears the files that a writer committed during the first. */
        private void reportStrays() throws IOException {
            try {
                Inspected later = requireNonNull(inspect());
                strays.removeIf(stray -> later.accountsFor().test(stray.file()));
            } catch (Inspected.Unreadable e) {
                return;
            }
            String quoted = address.parts().stream()
                    .map(part -> "`" + part.toString().replace("`", "``") + "`")
                    .collect(joining("."));
            String advice = " Once no writer is at work, Spark removes such files with: "
                    + (format == DataFormat.DELTA
                            ? "VACUUM " + quoted
                            : "CALL `" + address.part(0).replace("`", "``") + "`.system.remove_orphan_files(table => '"
                                    + quoted.replace("\\", "\\\\").replace("'", "\\'") + "')");
            for (Stray stray : strays.subList(0, Math.min(FILES_SHOWN, strays.size()))) {
                add(
                        Finding.Type.UNCOMMITTED_FILES,
                        stray.folder() + "/" + Failure.printable(stray.file().path()),
                        stray.file().size(),
                        "No version names this file, written at "
                                + Instant.ofEpochMilli(stray.file().modifiedMillis()) + "." + advice);
            }
            long rest = moreStrays + Math.max(0, strays.size() - FILES_SHOWN);
            if (rest > 0) {
                add(
                        Finding.Type.UNCOMMITTED_FILES,
                        table.folder().toString(),
                        moreBytes
                                + strays.stream()
                                        .skip(FILES_SHOWN)
                                        .mapToLong(stray -> stray.file().size())
                                        .sum(),
                        "No version names " + rest + " more files." + advice);
            }
        }

        private Set<String> folded(List<String> names) {
            return names.stream().map(Name::fold).collect(Collectors.toSet());
        }

        void add(Finding.Type type, String location, long size, String message) {
            findings.add(new Finding(type, table.id(), address.toString(), location, size, message));
        }
    }
}
