package io.keydesk.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * One version of a table, as a set of files of which any can be read apart from the rest.
 *
 * @param <F> what the format needs to know to read one file
 */
interface Source<F> {
    /** @param digest changes whenever the rows that the file gives do */
    record DataFile<F>(String digest, long size, F handle) {
        private static final int DIGEST_LENGTH = 24;

        static <F> DataFile<F> of(F handle, long size, Object... identity) {
            return new DataFile<>(
                    Hashing.sha256()
                            .hashString(Arrays.toString(identity), UTF_8)
                            .toString()
                            .substring(0, DIGEST_LENGTH),
                    size,
                    handle);
        }
    }

    /** Returns the version as readers are told it. */
    String version();

    List<DataFile<F>> files() throws IOException;

    /**
     * Gives the rows of some files to an action. They have the lease's columns under their own names, and perhaps others.
     *
     * @param key opens the table's folders
     */
    void read(SparkSession spark, List<F> files, Map<String, String> key, Consumer<Dataset<Row>> action)
            throws IOException;
}
