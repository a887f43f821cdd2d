package io.keydesk.storage.local;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.keydesk.core.Failure;
import io.keydesk.core.StoragePath;
import io.keydesk.storage.files.StoredFolder;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A folder on the server's disk. It follows no symbolic link. */
public final class LocalFolder extends StoredFolder {
    private static final Pattern OWN_FOLDER =
            Pattern.compile(StoragePath.MANAGED_FOLDER + "/|" + StoragePath.GENERATED_FOLDER + "/");

    private final StoragePath root;

    public LocalFolder(StoragePath root) {
        this.root = root;
    }

    @Override
    protected List<Stat> listInside(String subfolder) throws IOException {
        Path folder = file(subfolder);
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        List<Stat> files = new ArrayList<>();
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path entry : entries.filter(path -> Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS))
                    .sorted()
                    .toList()) {
                try {
                    files.add(statOf(
                            Path.of(subfolder).resolve(entry.getFileName()).toString(), entry));
                } catch (NoSuchFileException gone) {
                    // A writer has removed its temporary file since the listing.
                }
            }
        }
        return files;
    }

    @Override
    protected Stat statInside(String path) throws IOException {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file(path), BasicFileAttributes.class);
            if (attributes.isRegularFile()) {
                return new Stat(
                        path, attributes.size(), attributes.lastModifiedTime().toMillis());
            }
        } catch (NoSuchFileException e) {
            throw new FileNotFoundException(path);
        }
        throw new FileNotFoundException(path);
    }

    @Override
    protected byte[] readInside(String path, long offset, int length) throws IOException {
        try (SeekableByteChannel channel =
                Files.newByteChannel(existing(path), StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS)) {
            return Channels.newInputStream(channel.position(offset)).readNBytes(length);
        }
    }

    @Override
    protected void createInside(String path, byte[] content) throws IOException {
        Path file = file(path);
        Path temporary =
                Files.createDirectories(requireNonNull(file.getParent())).resolve("." + UUID.randomUUID() + ".tmp");
        try {
            Files.write(temporary, content, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
            // Unlike a rename, a link fails atomically if the name is taken.
            Files.createLink(file, temporary);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    @Override
    protected void copyInside(String from, String to) throws IOException {
        Path target = file(to);
        Files.createDirectories(requireNonNull(target.getParent()));
        try (InputStream source = Files.newInputStream(existing(from), LinkOption.NOFOLLOW_LINKS);
                FileChannel copy = FileChannel.open(target, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            source.transferTo(Channels.newOutputStream(copy));
            copy.force(true);
        }
    }

    @Override
    protected void deleteInside(String path) throws IOException {
        Files.deleteIfExists(file(path));
    }

    /** Creates a folder that only the server's account can enter. A folder that exists keeps its permissions. */
    static void createPrivate(Path folder) throws IOException {
        if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)
                && folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.createDirectories(requireNonNull(folder.getParent()));
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
    }

    /**
     * An unmounted disk leaves its mount point behind as an empty folder, and takes all below it away. The folders that
     * the server makes in managed storage are no mount points, so an empty one of those proves nothing.
     */
    @Override
    public void checkMounted() throws IOException {
        Path parent = Path.of("/" + root.parent().prefix());
        if (!Files.isDirectory(parent)) {
            throw new IOException(root.parent() + " is not there either. Is its disk mounted?");
        }
        try (Stream<Path> entries = Files.list(parent)) {
            if (entries.findAny().isEmpty() && !root.prefix().contains(StoragePath.MANAGED_FOLDER + "/")) {
                throw new IOException(
                        root.parent() + " is empty, as a mount point is without its disk. Is its disk mounted?");
            }
        }
    }

    @Override
    public boolean holdsAny(Predicate<Stat> wanted) throws IOException {
        Path top = file("");
        AtomicBoolean matched = new AtomicBoolean();
        Files.walkFileTree(top, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                matched.set(wanted.test(new Stat(
                        top.relativize(file).toString(),
                        attributes.size(),
                        attributes.lastModifiedTime().toMillis())));
                return matched.get() ? FileVisitResult.TERMINATE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
                if (e instanceof NoSuchFileException) {
                    return FileVisitResult.CONTINUE;
                }
                throw e;
            }
        });
        return matched.get();
    }

    @Override
    public List<String> subfolders() throws IOException {
        try (Stream<Path> entries = Files.list(file(""))) {
            return entries.filter(entry -> Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS))
                    .map(entry -> entry.getFileName().toString())
                    .sorted()
                    .toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    /**
     * Deletes the whole folder at once. A link is deleted, and never what it points to. Guava holds each folder open,
     * so a folder that is swapped for a link half-way leads nowhere either.
     */
    @Override
    public boolean purgeSome() throws IOException {
        Path top = Path.of("/" + root.prefix());
        refuseLinks(requireNonNull(top.getParent()), top);
        try {
            // This throws if the folder is gone already.
            Files.readAttributes(top, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            MoreFiles.deleteRecursively(top, RecursiveDeleteOption.ALLOW_INSECURE);
            return false;
        } catch (NoSuchFileException gone) {
            // If only a file inside vanished during the walk, the rest is left for the next call.
            return Files.exists(top, LinkOption.NOFOLLOW_LINKS);
        }
    }

    /**
     * Tells whether every account on the machine can read the folder or the file. A closed folder above it is protection
     * enough.
     */
    @Override
    public boolean isOpenToAll(String file) throws IOException {
        if (!Path.of("/").getFileSystem().supportedFileAttributeViews().contains("posix")) {
            return false;
        }
        Path real = file("").toRealPath();
        for (Path current = real; current != null; current = current.getParent()) {
            if (!Files.getPosixFilePermissions(current).contains(PosixFilePermission.OTHERS_EXECUTE)) {
                return false;
            }
        }
        return Files.getPosixFilePermissions(real).contains(PosixFilePermission.OTHERS_READ)
                || Files.getPosixFilePermissions(real.resolve(file)).contains(PosixFilePermission.OTHERS_READ);
    }

    private static Stat statOf(String path, Path file) throws IOException {
        return new Stat(path, Files.size(file), Files.getLastModifiedTime(file).toMillis());
    }

    private Path existing(String path) throws IOException {
        Path file = file(path);
        if (!Files.isRegularFile(file)) {
            throw new FileNotFoundException(path);
        }
        return file;
    }

    private Path file(String path) throws IOException {
        try {
            Path folder = Path.of("/" + root.prefix());
            Path file = folder.resolve(path);
            refuseLinks(file, folder);
            return file;
        } catch (InvalidPathException e) {
            throw new FileSystemException(Failure.quote(path), null, "the server's locale cannot spell this path");
        }
    }

    /**
     * Refuses a symbolic link anywhere between the folder and the file, since it could lead to another object's files. In
     * managed storage the server made the folders above too, so the check goes up to the {@value
     * StoragePath#MANAGED_FOLDER} folder. The same holds for {@value StoragePath#GENERATED_FOLDER}.
     */
    private void refuseLinks(Path file, Path folder) throws IOException {
        Matcher own = OWN_FOLDER.matcher(root.prefix());
        Path top = own.find() ? Path.of("/" + root.prefix().substring(0, own.end())) : folder;
        for (Path current = file; current != null && current.startsWith(top); current = current.getParent()) {
            if (Files.isSymbolicLink(current)) {
                throw new AccessDeniedException(
                        Failure.quote(String.valueOf(current.getFileName())), null, "leads through a symbolic link");
            }
        }
    }
}
