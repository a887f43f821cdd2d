package io.keydesk.db;

import io.keydesk.core.StoragePath;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;

/**
 * Queries a table with an indexed column {@code path} for the rows whose paths equal, enclose or lie inside some
 * folders.
 *
 * @param select the query up to its {@code where}
 */
public record OverlapQuery<R>(JdbcTemplate sql, String select, RowMapper<R> mapper, Function<R, StoragePath> pathOf) {
    private static final int PAGE_SIZE = 200;

    /** Returns each row that overlaps any of the folders, once. */
    public List<R> with(List<StoragePath> folders) {
        if (folders.size() == 1) {
            return withOne(folders.get(0));
        }
        Set<R> found = new LinkedHashSet<>();
        Set<StoragePath> exactPaths = new HashSet<>();
        folders.forEach(folder -> exactPaths.addAll(folder.withAncestors()));
        if (!folders.isEmpty()) {
            findInside(folders, found, exactPaths);
        }
        found.addAll(SqlBatches.of(
                exactPaths,
                some -> sql.query(
                        select + " where " + SqlBatches.isOneOf("path", some.size()),
                        mapper,
                        some.stream().map(StoragePath::key).toArray())));
        return List.copyOf(found);
    }

    /** Each new table asks about one folder, under the write lock, so that takes one statement. */
    private List<R> withOne(StoragePath folder) {
        List<byte[]> ancestors = folder.ancestorKeys();
        return sql
                .query(
                        select + " where path > ? and path < ? union all " + select + " where "
                                + SqlBatches.isOneOf("path", ancestors.size()),
                        mapper,
                        Stream.concat(Stream.of(folder.key(), folder.endKey()), ancestors.stream())
                                .toArray())
                .stream()
                .distinct()
                .toList();
    }

    /**
     * Reads the index in order, a page at a time, and skips from the end of a page to the next folder. So neighbouring
     * folders share a statement, and what lies between distant ones is never read.
     *
     * @param exactPaths gains the path at which a page ended, since more rows may have that path
     */
    private void findInside(List<StoragePath> folders, Set<R> found, Set<StoragePath> exactPaths) {
        Set<StoragePath> wanted = Set.copyOf(folders);
        Deque<StoragePath> remaining = folders.stream()
                .sorted(Comparator.comparing(StoragePath::key, Arrays::compareUnsigned))
                .collect(Collectors.toCollection(ArrayDeque::new));
        byte[] end = folders.stream()
                .map(StoragePath::endKey)
                .max(Arrays::compareUnsigned)
                .orElseThrow();
        byte[] lastKeyRead = new byte[0];
        while (!remaining.isEmpty()) {
            byte[] next = remaining.getFirst().key();
            List<R> page = sql.query(
                    select + " where path > ? and path < ? order by path limit " + PAGE_SIZE,
                    mapper,
                    Arrays.compareUnsigned(next, lastKeyRead) > 0 ? next : lastKeyRead,
                    end);
            page.stream().filter(row -> isInAny(pathOf.apply(row), wanted)).forEach(found::add);
            if (page.size() < PAGE_SIZE) {
                return;
            }
            StoragePath last = pathOf.apply(page.get(PAGE_SIZE - 1));
            if (isInAny(last, wanted)) {
                exactPaths.add(last);
            }
            lastKeyRead = last.key();
            while (!remaining.isEmpty()
                    && Arrays.compareUnsigned(remaining.getFirst().endKey(), lastKeyRead) <= 0) {
                remaining.removeFirst();
            }
        }
    }

    private static boolean isInAny(StoragePath path, Set<StoragePath> folders) {
        return path.withAncestors().stream().anyMatch(folders::contains);
    }
}
