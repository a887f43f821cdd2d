package io.keydesk.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Lists;
import io.keydesk.core.Kind;
import io.keydesk.core.Name;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads the words of objects from the database, in bounded memory. */
@Component
class SearchTextReader {
    private static final int BATCH_SIZE = 5000;
    private static final int IDS_PER_READ = 500;
    private static final UUID LOWEST_ID = new UUID(0, 0);

    /** Longer words are left out of a batch and read alone, or a batch of wide tables would fill the heap. */
    private static final String IF_SHORT =
            "case when octet_length(comment) + octet_length(columns) + octet_length(tags) <= 4096 then %s end";

    private static final String ROWS =
            """
            select t.version, t.id, s.parent_id, s.kind, s.folded_name, t.comment, t.columns, s.dropped_at,
                   (select max(p.name) from privilege_grant g join principal p on p.id = g.principal_id
                    where g.securable_id = t.id and g.privilege = 'OWNER' and g.revoked_at is null), t.tags, t.contents_version
            from (select version, contents_version, id, %s as comment, %s as columns, %s as tags from search_text where %%s) t
            join securable s on s.id = t.id
            order by t.version, t.id""".formatted(IF_SHORT.formatted("comment"), IF_SHORT.formatted("columns"), IF_SHORT.formatted("tags"));
    private static final String CHANGED_ROWS =
            ROWS.formatted("version >= ? and (version > ? or id > ?) order by version, id limit " + BATCH_SIZE);
    private static final String ROWS_BY_ID = ROWS.formatted("id = any(?)");

    /**
     * An object as one version of the search text has it.
     *
     * @param contentsVersion the version at which all that the object holds was last dropped or restored with it, or 0
     * @param complete false if its words were too long for a batch, and are yet to be read
     */
    record Row(long version, long contentsVersion, SearchIndex.Item item, boolean dropped, boolean complete) {}

    private final JdbcClient sql;
    private final Interner<UUID> parents = Interners.newWeakInterner();
    private final Interner<String> texts = Interners.newWeakInterner();

    SearchTextReader(JdbcClient sql) {
        this.sql = sql;
    }

    /** Tells whether a restore of the database has undone a row that was read. */
    boolean wasUndone(Row row) {
        return sql.sql("select 1 from search_text where id = ? and version >= ?")
                .params(row.item().id(), row.version())
                .query((found, number) -> found.getInt(1))
                .list()
                .isEmpty();
    }

    void forEachChangedAfter(long version, Consumer<Row> visitor) {
        List<Row> batch = sql.sql(CHANGED_ROWS)
                .params(version + 1, version, LOWEST_ID)
                .query(this::row)
                .list();
        while (true) {
            batch.forEach(row -> visitor.accept(withLongWords(row)));
            if (batch.size() < BATCH_SIZE) {
                return;
            }
            Row last = batch.get(BATCH_SIZE - 1);
            batch = sql.sql(CHANGED_ROWS)
                    .params(last.version(), last.version(), last.item().id())
                    .query(this::row)
                    .list();
        }
    }

    /** Visits all that lies in a catalog or schema, dropped or not. Any other object holds nothing. */
    void forEachWithin(SearchIndex.Item container, Consumer<Row> visitor) {
        if (container.kind() != Kind.CATALOG && container.kind() != Kind.SCHEMA) {
            return;
        }
        List<UUID> childIds = sql.sql("select id from securable where parent_id = ?")
                .param(container.id())
                .query((row, number) -> row.getObject(1, UUID.class))
                .list();
        for (List<UUID> some : Lists.partition(childIds, IDS_PER_READ)) {
            forEachOf(some, child -> {
                forEachWithin(child.item(), visitor);
                visitor.accept(child);
            });
        }
    }

    void forEachOf(Collection<UUID> ids, Consumer<Row> visitor) {
        sql.sql(ROWS_BY_ID)
                .param(ids.toArray(UUID[]::new))
                .query(this::row)
                .list()
                .forEach(row -> visitor.accept(withLongWords(row)));
    }

    private Row withLongWords(Row row) {
        if (row.complete() || row.dropped()) {
            return row;
        }
        SearchIndex.Item item = row.item();
        Optional<SearchIndex.Item> found = sql.sql("select comment, columns, tags from search_text where id = ?")
                .param(item.id())
                .query((words, number) -> new SearchIndex.Item(
                        item.id(),
                        item.parentId(),
                        item.kind(),
                        item.name(),
                        words.getString(1),
                        words.getString(2),
                        words.getString(3),
                        item.owner()))
                .optional();
        boolean purgedMeanwhile = found.isEmpty();
        return new Row(row.version(), row.contentsVersion(), found.orElse(item), purgedMeanwhile, true);
    }

    private Row row(ResultSet row, int number) throws SQLException {
        return new Row(
                row.getLong(1),
                row.getLong(11),
                new SearchIndex.Item(
                        row.getObject(2, UUID.class),
                        parents.intern(row.getObject(3, UUID.class)),
                        Kind.valueOf(row.getString(4)),
                        new String(row.getBytes(5), UTF_8),
                        texts.intern(requireNonNullElse(row.getString(6), "")),
                        requireNonNullElse(row.getString(7), ""),
                        texts.intern(requireNonNullElse(row.getString(10), "")),
                        texts.intern(Name.fold(requireNonNullElse(row.getString(9), "")))),
                row.getObject(8) != null,
                row.getString(6) != null);
    }
}
