package io.keydesk.db;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.springframework.jdbc.core.JdbcTemplate;

/** Splits a long list of keys into batches, so that no statement has more of them than every database takes. */
public final class SqlBatches {
    private static final int BATCH_SIZE = 1000;

    private SqlBatches() {}

    /** Returns the condition that a column has one of this many values, each of which is a parameter. */
    public static String isOneOf(String column, int values) {
        return column + " in (?" + ", ?".repeat(values - 1) + ")";
    }

    /** Runs the query for each batch of the keys, and joins the results. It runs nothing if there are no keys. */
    public static <K, R> List<R> of(Collection<K> keys, Function<List<K>, List<R>> query) {
        List<K> all = List.copyOf(keys);
        List<R> found = new ArrayList<>();
        for (int from = 0; from < all.size(); from += BATCH_SIZE) {
            found.addAll(query.apply(all.subList(from, Math.min(from + BATCH_SIZE, all.size()))));
        }
        return found;
    }

    /**
     * Runs a statement whose last parameter is an array of ids, as in {@code id = any(?)}. A subquery would be shorter, but
     * H2 runs one again for every row once the transaction has written to its table.
     */
    public static void update(JdbcTemplate sql, String statement, List<UUID> ids, Object... firstValues) {
        for (List<UUID> batch : Lists.partition(ids, BATCH_SIZE)) {
            Object[] values = Arrays.copyOf(firstValues, firstValues.length + 1);
            values[firstValues.length] = batch.toArray(UUID[]::new);
            sql.update(statement, values);
        }
    }
}
