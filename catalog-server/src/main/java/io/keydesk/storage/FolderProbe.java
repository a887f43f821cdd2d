package io.keydesk.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.keydesk.authz.Caller;
import io.keydesk.authz.Gate;
import io.keydesk.authz.Operation;
import io.keydesk.core.Address;
import io.keydesk.core.Failure;
import io.keydesk.core.StoragePath;
import io.keydesk.storage.files.Folder;
import io.keydesk.storage.files.ParquetSchemaReader;
import io.keydesk.storage.files.StoredFolder;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Lets an admin look into storage for an import, which cannot read every kind of store by itself. */
@Service
public class FolderProbe {

    private static final String VERSION_HINT = "version-hint.text";
    private static final int MAX_HINT_BYTES = 1024;

    /**
     * What lies directly in a folder.
     *
     * @param taken whether the folder belongs to a table, a volume or a model. Nothing in it is shown then, since that takes a grant
     * @param names those of subfolders end in a slash
     * @param versionHint the start of Iceberg's version hint, or null if the folder has none
     */
    public record Entries(
            boolean taken, List<String> names, @Nullable String versionHint) {}

    private final FolderClaimStore claims;

    private final FolderGuard guard;
    private final Gate gate;
    private final FolderOpener folders;
    private final StorageProviders providers;

    FolderProbe(
            Gate gate, FolderOpener folders, StorageProviders providers, FolderClaimStore claims, FolderGuard guard) {
        this.guard = guard;
        this.claims = claims;

        this.gate = gate;
        this.folders = folders;
        this.providers = providers;
    }

    public boolean hasFiles(Caller caller, StoragePath folder) {
        gate.require(caller, Operation.ADMINISTER, Address.METASTORE);
        providers.checkScopeFits(folder);
        try {
            return folders.open(folder, false).holdsAny(file -> true);
        } catch (IOException e) {
            throw Folder.failure("The folder " + folder + " could not be listed", e);
        }
    }

    public Entries entries(Caller caller, StoragePath folder) {
        gate.require(caller, Operation.ADMINISTER, Address.METASTORE);
        if (folder.isLocal()) {
            throw Failure.invalid("Only folders in object stores are listed, and not the server's own disk.");
        }
        providers.checkScopeFits(folder);
        if (claims.holderOf(FolderClaimStore.Purpose.DATA, folder).isPresent() || guard.isClosed(folder)) {
            return new Entries(true, List.of(), null);
        }
        try {
            StoredFolder opened = folders.open(folder, false);
            List<Folder.Stat> files = opened.files();
            Optional<Folder.Stat> hint = files.stream()
                    .filter(file -> file.path().equals(VERSION_HINT) && file.size() > 0)
                    .findFirst();
            return new Entries(
                    false,
                    Stream.concat(
                                    opened.subfolders().stream().map(name -> name + "/"),
                                    files.stream().map(Folder.Stat::path))
                            .sorted()
                            .toList(),
                    hint.isEmpty()
                            ? null
                            : new String(
                                    opened.read(VERSION_HINT, 0, (int)
                                            Math.min(hint.get().size(), MAX_HINT_BYTES)),
                                    UTF_8));
        } catch (IOException e) {
            throw Folder.failure("The folder " + folder + " could not be listed", e);
        }
    }

    /** Returns a Parquet file's footer with nothing but the schema in it, or empty if the file has no bytes. */
    public Optional<byte[]> parquetFooter(Caller caller, StoragePath file) {
        gate.require(caller, Operation.ADMINISTER, Address.METASTORE);
        if (file.isLocal() || file.isRoot()) {
            throw Failure.invalid(
                    "The url must name a file in an object store, and not a bucket or the server's own disk.");
        }
        StoragePath folder = file.parent();
        providers.checkScopeFits(folder);
        if (claims.holderOf(FolderClaimStore.Purpose.DATA, file).isPresent() || guard.isClosed(file)) {
            throw Failure.invalid(
                    "The file " + file + " belongs to a table, a volume or a model, so reading it takes a grant.");
        }
        try {
            return ParquetSchemaReader.read(folders.open(folder, false), folder.pathTo(file), file.toString());
        } catch (FileNotFoundException e) {
            throw Failure.invalid("There is no file " + file + ".");
        } catch (IOException e) {
            throw Folder.failure("The file " + file + " could not be read", e);
        }
    }
}
