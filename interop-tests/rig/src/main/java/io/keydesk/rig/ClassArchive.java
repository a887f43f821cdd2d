package io.keydesk.rig;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.jar.JarFile;

/** With {@code -Dtest.archives=true}, a built jar starts from the JVM's archive of its classes, which is made on first use. */
final class ClassArchive {
    private ClassArchive() {}

    /**
     * The JVM's arguments that run the jar.
     *
     * @param rehearsal runs the jar to its end with the arguments that it is given, and so decides what is archived
     */
    static List<String> arguments(Path jar, Consumer<List<String>> rehearsal) {
        // An archive builds on the JDK's own, which not every JDK has.
        if (!Boolean.getBoolean("test.archives")
                || !System.getProperty("java.vm.info", "").contains("sharing")) {
            return List.of("-jar", jar.toAbsolutePath().toString());
        }
        try {
            return archived(jar.toAbsolutePath(), rehearsal);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The file lock keeps out the other test JVMs. */
    private static synchronized List<String> archived(Path jar, Consumer<List<String>> rehearsal) throws IOException {
        Path folder = Files.createDirectories(jar.resolveSibling("class-archive"));
        Path archive = folder.resolve("classes.jsa");
        try (FileChannel lock = FileChannel.open(folder.resolve("lock"), CREATE, WRITE)) {
            lock.lock();
            Path flat = nestsJars(jar) ? folder.resolve(jar.getFileName()) : jar;
            if (archive.toFile().lastModified() < jar.toFile().lastModified()) {
                if (!flat.equals(jar)) {
                    extract(jar, folder);
                }
                Path draft = folder.resolve("draft.jsa");
                rehearsal.accept(
                        List.of("-Xlog:disable", "-XX:ArchiveClassesAtExit=" + draft, "-jar", flat.toString()));
                Files.move(draft, archive, ATOMIC_MOVE);
            }
            return List.of("-Xlog:disable", "-XX:SharedArchiveFile=" + archive, "-jar", flat.toString());
        }
    }

    private static boolean nestsJars(Path jar) throws IOException {
        try (JarFile file = new JarFile(jar.toFile())) {
            return file.getEntry("BOOT-INF/") != null;
        }
    }

    private static void extract(Path jar, Path folder) {
        Run.expect(
                0,
                Map.of(),
                Child.java(),
                "-Djarmode=tools",
                "-jar",
                jar.toString(),
                "extract",
                "--force",
                "--destination",
                folder.toString());
    }
}
