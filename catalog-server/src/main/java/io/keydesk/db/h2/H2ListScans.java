package io.keydesk.db.h2;

import java.util.regex.Pattern;

/**
 * Recognizes the statements that H2 must not run a second time from its cache of compiled statements.
 *
 * <p>H2 answers {@code x = any(?)} or {@code x in (...)} with one scan of an index for each value. If the statement stops within such a
 * scan, its next run goes on with that scan before it begins its own. It then returns rows twice or from an old snapshot, or fails with
 * "Chunk not found". A limit or an {@code exists} can stop a statement early. A write that fails does no harm, since its rollback
 * empties the cache.
 *
 * <p>H2 also turns {@code x = ? or x = ?} into such a list. That is not recognized here, so write it with {@code in}.
 */
final class H2ListScans {
    private static final Pattern LIST = Pattern.compile("\\b(any|in)\\s*\\(", Pattern.CASE_INSENSITIVE);
    private static final Pattern EARLY_END = Pattern.compile("\\b(limit|fetch|exists)\\b", Pattern.CASE_INSENSITIVE);

    private H2ListScans() {}

    static boolean mayBeLeftUnfinishedBy(String sql) {
        return LIST.matcher(sql).find() && EARLY_END.matcher(sql).find();
    }
}
