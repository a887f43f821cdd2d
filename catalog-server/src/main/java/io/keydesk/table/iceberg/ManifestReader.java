package io.keydesk.table.iceberg;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Follows a table's snapshots to their files. It reads only inside the table's own folders, and writes nothing. */
final class ManifestReader implements FileIO {
    private final transient Function<String, MetadataFiles.Place> places;

    ManifestReader(Function<String, MetadataFiles.Place> places) {
        this.places = places;
    }

    /** Hands over the location of every file that any snapshot of the table needs. */
    void eachFile(TableMetadata table, Consumer<String> named) throws IOException {
        table.statisticsFiles().forEach(file -> named.accept(file.path()));
        table.partitionStatisticsFiles().forEach(file -> named.accept(file.path()));
        Set<String> read = new HashSet<>();
        for (Snapshot snapshot : table.snapshots()) {
            Optional.ofNullable(snapshot.manifestListLocation()).ifPresent(named);
            for (ManifestFile manifest : snapshot.allManifests(this)) {
                if (read.add(manifest.path())) {
                    named.accept(manifest.path());
                    try (CloseableIterable<? extends ContentFile<?>> files = manifest.content() == ManifestContent.DATA
                            ? ManifestFiles.read(manifest, this, table.specsById())
                            : ManifestFiles.readDeleteManifest(manifest, this, table.specsById())) {
                        files.forEach(file -> named.accept(file.location()));
                    }
                }
            }
        }
    }

    @Override
    public InputFile newInputFile(String location) {
        MetadataFiles.Place place = places.apply(location);
        try {
            long size = place.folder().stat(place.path()).size();
            if (size == 0 || size > MetadataFiles.MAX_BYTES) {
                throw new IOException(location + " is empty, or larger than 64 MiB");
            }
            return new InMemoryInputFile(location, place.folder().read(place.path(), 0, (int) size));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public OutputFile newOutputFile(String location) {
        throw new UnsupportedOperationException("A check writes nothing");
    }

    @Override
    public void deleteFile(String location) {
        throw new UnsupportedOperationException("A check deletes nothing");
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }
}
