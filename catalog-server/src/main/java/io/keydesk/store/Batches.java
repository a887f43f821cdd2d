package io.keydesk.store;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** Keeps a query's IN list within what every database takes. */
final class Batches {
    private static final int SIZE = 1000;

    private Batches() {}

    static <K, R> List<R> of(Collection<K> keys, Function<List<K>, List<R>> query) {
        List<K> all = List.copyOf(keys);
        List<R> found = new ArrayList<>();
        for (int from = 0; from < all.size(); from += SIZE) {
            found.addAll(query.apply(all.subList(from, Math.min(from + SIZE, all.size()))));
        }
        return found;
    }
}
