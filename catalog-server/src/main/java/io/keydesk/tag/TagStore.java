package io.keydesk.tag;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.keydesk.change.CatalogEvent;
import io.keydesk.change.UnitOfWork;
import io.keydesk.core.Failure;
import io.keydesk.core.Moment;
import io.keydesk.core.Stamp;
import io.keydesk.db.SqlTime;
import io.keydesk.db.cache.ReadCache;
import io.keydesk.lineage.EdgeDetails;
import io.keydesk.object.NameHistory;
import io.keydesk.request.MemoryBudget;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.GeneratedKeyHolder;
import org.springframework.jdbc.support.KeyHolder;
import org.springframework.stereotype.Component;

/** Stores tags. Rows are ended and never deleted, and know their object by its id, so they follow it through a rename and the trash. */
@Component
public class TagStore {
    private static final String AT_MOMENT = """
        select id, securable_id, column_name, column_id, tag_key, tag_value, set_by, set_at, column_type from tag
        where set_at <= ? and coalesce(ended_at > ?, true)""";
    private static final String TAGS_SLOT = "tags";
    private static final long BYTES_PER_TAG = 1200;
    private static final int MAX_TAGS = 200_000;

    private final JdbcClient sql;
    private final MemoryBudget budget;

    private final ReadCache cache;

    TagStore(JdbcClient sql, MemoryBudget budget, ReadCache cache) {
        this.cache = cache;
        this.sql = sql;
        this.budget = budget;
    }

    /** Returns the tags of one object and of its columns. Each column has the name under which it got its tag. */
    public List<Tag> on(UUID securableId, Moment moment) {
        return select(moment, " and securable_id = ?", securableId)
                .query(TagStore::tag)
                .list();
    }

    /** Does the same for the present, from the cache. */
    public List<Tag> cachedOn(UUID securableId) {
        return cache.get(securableId, TAGS_SLOT, () -> {
            List<Tag> found = on(securableId, Moment.PRESENT);
            return new ReadCache.Weighed<>(found, (int) BYTES_PER_TAG * found.size());
        });
    }

    /**
     * Returns the tags of many objects.
     *
     * @param key null for every key
     * @param container if it is not null, only the tags on it, above it and in it are needed. For a past moment others come too
     */
    List<Tag> across(@Nullable TagKey key, NameHistory.@Nullable TreePosition container, Moment moment) {
        StringBuilder condition = new StringBuilder();
        List<Object> values = new ArrayList<>();
        if (key != null) {
            condition.append(" and folded_key = ?");
            values.add(key.folded().getBytes(UTF_8));
        }
        if (container != null && moment instanceof Moment.Present) {
            condition
                    .append(
                            " and (securable_id = any(?) or exists (select 1 from securable s join securable p on p.id = s.parent_id")
                    .append(" where s.id = tag.securable_id and ? in (p.id, p.parent_id)))");
            values.addAll(List.of(container.ids().toArray(UUID[]::new), container.id()));
        }
        return select(moment, condition.toString(), values.toArray())
                .query((row, number) -> {
                    if (number == MAX_TAGS) {
                        throw Failure.invalid(
                                "The question is about more than the limit of 200,000 tags. Name a tag, or a catalog or schema.");
                    }
                    budget.reserve(number * BYTES_PER_TAG);
                    return tag(row, number);
                })
                .list();
    }

    private JdbcClient.StatementSpec select(Moment moment, String condition, Object... values) {
        OffsetDateTime time = SqlTime.of(moment.recorded());
        return sql.sql(AT_MOMENT + condition + " order by id limit " + (MAX_TAGS + 1))
                .params(time, time)
                .params(values);
    }

    private static Tag tag(ResultSet row, int number) throws SQLException {
        String column = row.getString(3);
        return new Tag(
                row.getLong(1),
                row.getObject(2, UUID.class),
                column == null ? null : new EdgeDetails.ColumnRef(column, row.getObject(4, Long.class)),
                row.getString(9),
                new TagKey(row.getString(5)),
                row.getString(6),
                new Stamp(
                        row.getString(7), row.getObject(8, OffsetDateTime.class).toInstant()));
    }

    boolean wasEverUsed(TagKey key) {
        return !sql.sql("select 1 from tag where folded_key = ? limit 1")
                .param(key.folded().getBytes(UTF_8))
                .query(Integer.class)
                .list()
                .isEmpty();
    }

    Tag add(
            UnitOfWork work,
            UUID securableId,
            EdgeDetails.@Nullable ColumnRef column,
            @Nullable String columnType,
            TagKey key,
            String value) {
        work.emit(new CatalogEvent.Retagged(securableId));
        KeyHolder id = new GeneratedKeyHolder();
        sql.sql("insert into tag (securable_id, column_name, column_id,"
                        + " tag_key, folded_key, tag_value, set_by, set_at, column_type)"
                        + " values (?, ?, ?, ?, ?, ?, ?, ?, ?)")
                .params(Arrays.asList(
                        securableId,
                        column == null ? null : column.name(),
                        column == null ? null : column.id(),
                        key.spelling(),
                        key.folded().getBytes(UTF_8),
                        value,
                        work.actor().name(),
                        SqlTime.of(work.now()),
                        columnType))
                .update(id, "id");
        return new Tag(
                requireNonNull(id.getKey()).longValue(), securableId, column, columnType, key, value, work.stamp());
    }

    void end(UnitOfWork work, Tag tag) {
        work.emit(new CatalogEvent.Retagged(tag.securableId()));
        sql.sql("update tag set ended_by = ?, ended_at = ? where id = ?")
                .params(work.actor().name(), SqlTime.of(work.now()), tag.id())
                .update();
    }
}
