package io.keydesk.spec.governance;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The work on one filtered copy. Folders are spelled without escapes.
 *
 * @param filter Spark SQL, in which each column is called {@code c} and its position
 * @param stagedCommits null unless the catalog decides the Delta table's commits
 */
public record FilterLease(
        String id,
        String table,
        String format,
        @JsonProperty("source_folders") List<String> sourceFolders,
        @JsonProperty("delta_version") @Nullable Long deltaVersion,
        @JsonProperty("staged_commits") @Nullable List<LeasedCommit> stagedCommits,
        @JsonProperty("metadata_file") @Nullable String metadataFile,
        @JsonProperty("scratch_folder") String scratchFolder,
        String filter,
        List<LeasedColumn> columns,
        List<FilteredPart> parts) {
    /** A commit in {@code _delta_log/_staged_commits} that may not be published yet. */
    public record LeasedCommit(@JsonProperty("file_name") String fileName, long size, long modified) {}

    /**
     * @param type as a Delta schema writes it
     * @param required whether every file of a table without a log must have the column
     */
    public record LeasedColumn(
            String name,
            String type,
            @JsonProperty("format_id") @Nullable Long formatId,
            boolean required,
            @Nullable String mask,
            @JsonProperty("hash_key") @Nullable String hashKey) {
        /** Leaves out the key, so that it cannot reach a log. */
        @Override
        public String toString() {
            return name;
        }
    }
}
