package io.keydesk.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A new storage root on local disk or in MinIO, and its files by their locations, as their owner can reach them. */
public record Lake(String root, @Nullable Minio minio) {
    private static final String BUCKET = "s3://" + Minio.BUCKET + "/";

    /** @param kind {@code local} or {@code minio} */
    public static Lake open(String kind, Supplier<Minio> minio) {
        return kind.equals("local")
                ? new Lake("file://" + Scratch.folder("lake"), null)
                : new Lake(BUCKET + Site.unique("lake"), minio.get());
    }

    public static Path file(String location) {
        return Path.of(location.replaceFirst("^file://", ""));
    }

    public void put(String location, String content) {
        put(location, content.getBytes(UTF_8));
    }

    public void put(String location, byte[] content) {
        if (minio != null) {
            minio.put(location.replace(BUCKET, ""), content);
            return;
        }
        try {
            Files.createDirectories(requireNonNull(file(location).getParent()));
            Files.write(file(location), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void fill(String folder, int files) {
        Race.start(8, worker -> {
                    for (int i = worker; i < files; i += 8) {
                        put(folder + "/part-" + i, "x");
                    }
                    return worker;
                })
                .forEach(CompletableFuture::join);
    }

    public List<String> files(String folder) {
        if (minio != null) {
            return minio.keys(folder.replace(BUCKET, "") + "/").stream()
                    .map(key -> BUCKET + key)
                    .toList();
        }
        return filesIn(file(folder)).map(path -> "file://" + path).sorted().toList();
    }

    /** {@code Files.walk} would fail if the server deleted a file meanwhile. */
    private static Stream<Path> filesIn(Path path) {
        if (!Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            return Files.exists(path, LinkOption.NOFOLLOW_LINKS) ? Stream.of(path) : Stream.empty();
        }
        return Stream.of(requireNonNullElse(path.toFile().list(), new String[0]))
                .flatMap(name -> filesIn(path.resolve(name)));
    }

    public void delete(String location) {
        if (minio != null) {
            minio.delete(location.replace(BUCKET, ""));
        } else if (!file(location).toFile().delete()) {
            throw new IllegalStateException(location + " was not deleted");
        }
    }
}
