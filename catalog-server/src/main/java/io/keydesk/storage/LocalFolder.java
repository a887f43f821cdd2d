package io.keydesk.storage;

import static java.util.Objects.requireNonNull;

import io.keydesk.domain.Failure;
import io.keydesk.domain.StoragePath;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A folder on the server's disk. It follows no symbolic link. */
public final class LocalFolder extends Folder {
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
        List<Stat> found = new ArrayList<>();
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path entry : entries.filter(path -> Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS))
                    .sorted()
                    .toList()) {
                found.add(statOf(subfolder + "/" + entry.getFileName(), entry));
            }
        }
        return found;
    }

    @Override
    protected Stat statInside(String path) throws IOException {
        try {
            BasicFileAttributes found = Files.readAttributes(file(path), BasicFileAttributes.class);
            if (found.isRegularFile()) {
                return new Stat(path, found.size(), found.lastModifiedTime().toMillis());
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
        Path draft =
                Files.createDirectories(requireNonNull(file.getParent())).resolve("." + UUID.randomUUID() + ".tmp");
        try {
            Files.write(draft, content, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
            // Unlike a rename, a link fails atomically if the name is taken.
            Files.createLink(file, draft);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    @Override
    protected void deleteInside(String path) throws IOException {
        Files.deleteIfExists(file(path));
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
            for (Path step = file; step != null && step.startsWith(folder); step = step.getParent()) {
                if (Files.isSymbolicLink(step)) {
                    throw new AccessDeniedException(Failure.quote(path), null, "leads through a symbolic link");
                }
            }
            return file;
        } catch (InvalidPathException e) {
            throw new FileSystemException(Failure.quote(path), null, "the server's locale cannot spell this path");
        }
    }
}
