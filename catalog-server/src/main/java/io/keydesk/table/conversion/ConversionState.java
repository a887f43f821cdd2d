package io.keydesk.table.conversion;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.keydesk.table.delta.DeltaVersion;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the conversions of one table have come to. It is stored as JSON.
 *
 * @param converted the last version that could be converted, on which the next conversion builds. Null if there is none
 * @param refusal null unless the last attempt found that the table cannot be converted
 */
record ConversionState(
        @Nullable Converted converted, @Nullable Refusal refusal) {
    static final ConversionState NONE = new ConversionState(null, null);

    /** @param file the metadata file's name in the folder of the generated files
     * @param digest that of the file's text, which any writer of the table could change
     */
    record Converted(DeltaVersion version, String file, String digest, Set<ReaderFlaw> flaws) {}

    static String digestOf(String json) {
        return Hashing.sha256().hashString(json, UTF_8).toString();
    }

    record Refusal(DeltaVersion version, String reason, long atMillis) {}
}
