package io.keydesk.worker;

import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.api.java.UDF2;
import org.jspecify.annotations.Nullable;

/** Tells whether a deletion vector has deleted the row at a position of a file. Each task loads the vector of the file that it is in. */
final class DeletedRows implements UDF2<String, Long, Boolean> {
    private static final long serialVersionUID = 1;

    private record Vector(
            String storageType, String place, @Nullable Integer offset, int size, long cardinality)
            implements Serializable {}

    /** Every file that is read has an entry, which is null if it has no vector. */
    private final Map<String, @Nullable Vector> byFile = new HashMap<>();

    private final String root;
    private final Map<String, String> key;
    private transient @Nullable String currentFile;
    private transient @Nullable LongPredicate deleted;

    DeletedRows(SourceFolders folders, List<DeltaSource.Added> files, Map<String, String> key) {
        this.root = folders.root().toString();
        this.key = new HashMap<>(key);
        for (DeltaSource.Added file : files) {
            DeletionVectorDescriptor vector = file.deletions();
            if (vector != null && vector.isOnDisk()) {
                folders.checkInside(new Path(vector.getAbsolutePath(root)));
            }
            byFile.put(
                    file.asSparkSpellsIt(),
                    vector == null
                            ? null
                            : new Vector(
                                    vector.getStorageType(),
                                    vector.getPathOrInlineDv(),
                                    vector.getOffset().orElse(null),
                                    vector.getSizeInBytes(),
                                    vector.getCardinality()));
        }
    }

    @Override
    public Boolean call(String file, Long position) {
        if (deleted == null || !file.equals(currentFile)) {
            deleted = load(file);
            currentFile = file;
        }
        return deleted.test(position);
    }

    private LongPredicate load(String file) {
        if (!byFile.containsKey(file)) {
            throw new IllegalStateException("A file was not matched with its entry in the log.");
        }
        Vector vector = byFile.get(file);
        if (vector == null) {
            return position -> false;
        }
        DeletionVectorDescriptor descriptor = new DeletionVectorDescriptor(
                vector.storageType(),
                vector.place(),
                Optional.ofNullable(vector.offset()),
                vector.size(),
                vector.cardinality());
        return DeletionVectorUtils.loadNewDvAndBitmap(
                        DefaultEngine.create(KeyedFileSystem.configurationFor(key)), root, descriptor)
                ._2::contains;
    }

    /** Spark prints a function in its plans. */
    @Override
    public String toString() {
        return "deleted rows";
    }
}
