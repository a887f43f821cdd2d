package io.keydesk.cli.moving;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.keydesk.cli.http.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** It follows no link, as the server follows none. */
record LocalTree(Path root) implements Tree {
    LocalTree(String folder) {
        this(real(folder));
    }

    private static Path real(String folder) {
        try {
            Path path = Path.of(folder.startsWith("file:") ? Target.plain(folder) : folder)
                    .toRealPath();
            if (Files.isDirectory(path)) {
                return path;
            }
        } catch (IOException e) {
            throw new Problem("There is no folder " + folder + ": give a local path or an s3:// URL.");
        }
        throw new Problem(folder + " is a file, and not a folder.");
    }

    @Override
    public List<String> list(String folder) {
        try (Stream<Path> entries = Files.list(root.resolve(folder))) {
            return entries.map(entry ->
                            entry.getFileName() + (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS) ? "/" : ""))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new Problem(403, "Cannot list " + location(folder) + ".");
        }
    }

    @Override
    public String read(String file) {
        try (InputStream in = Files.newInputStream(root.resolve(file))) {
            return new String(in.readNBytes(1024), UTF_8);
        } catch (IOException e) {
            throw new Problem(403, "Cannot read " + location(file) + ".");
        }
    }

    @Override
    public String location(String path) {
        return root.resolve(path).toString();
    }

    @Override
    public String url(String folder) {
        return location(folder);
    }
}
