package io.keydesk.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.keydesk.change.CatalogEvent;
import io.keydesk.change.UnitOfWork;
import io.keydesk.core.Moment;
import io.keydesk.core.Name;
import io.keydesk.core.Stamp;
import io.keydesk.db.SqlBatches;
import io.keydesk.db.SqlTime;
import io.keydesk.db.StoredJson;
import io.keydesk.db.cache.CacheTags;
import io.keydesk.db.cache.ReadCache;
import io.keydesk.tag.Tag;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.SqlParameterValue;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Stores policies. Rows are ended and never deleted, and know their object by its id, so they follow it through a rename and the trash. */
@Component
class PolicyStore {
    private static final String SELECT =
            "select id, securable_id, name, definition, hash_key, set_by, set_at, ended_by, ended_at from data_policy where ";
    private static final String AT_MOMENT = "set_at <= ? and coalesce(ended_at > ?, true)";
    private static final String HOLDERS_SLOT = "holders";
    private static final String POLICIES_SLOT = "policies";
    private static final int BYTES_PER_ID = 50;
    private static final int BYTES_PER_POLICY = 1000;
    private static final int BYTES_PER_CHARACTER = 2;

    private final JdbcClient sql;
    private final JdbcTemplate template;
    private final ReadCache cache;

    PolicyStore(JdbcClient sql, JdbcTemplate template, ReadCache cache) {
        this.sql = sql;
        this.template = template;
        this.cache = cache;
    }

    /** Returns the objects that have a policy now. This one cached set spares all other tables a read of their own. */
    Set<UUID> holders() {
        return cache.get(CacheTags.POLICIES, HOLDERS_SLOT, () -> {
            Set<UUID> ids = holdersAt(Moment.PRESENT);
            return new ReadCache.Weighed<>(ids, BYTES_PER_ID * ids.size());
        });
    }

    Set<UUID> holdersAt(Moment moment) {
        OffsetDateTime time = SqlTime.of(moment.recorded());
        return Set.copyOf(sql.sql("select distinct securable_id from data_policy where " + AT_MOMENT)
                .params(time, time)
                .query((row, number) -> row.getObject(1, UUID.class))
                .list());
    }

    /** Returns the policies in force on these objects, in the order of the objects, and for each the oldest first. */
    List<DataPolicy> on(List<UUID> ids) {
        if (!cache.isOpen()) {
            return onAny(ids).stream()
                    .sorted(Comparator.comparing(policy -> ids.indexOf(policy.securableId())))
                    .toList();
        }
        Set<UUID> holders = holders();
        List<DataPolicy> found = new ArrayList<>();
        for (UUID id : ids) {
            if (holders.contains(id)) {
                found.addAll(cache.get(id, POLICIES_SLOT, () -> weighed(onAny(List.of(id)))));
            }
        }
        return found;
    }

    private static ReadCache.Weighed<List<DataPolicy>> weighed(List<DataPolicy> policies) {
        return new ReadCache.Weighed<>(
                policies,
                policies.stream()
                        .mapToInt(policy -> BYTES_PER_POLICY
                                + BYTES_PER_CHARACTER
                                        * StoredJson.write(policy.rule()).length())
                        .sum());
    }

    /** Reads the policies in force on any number of objects, without the cache. */
    List<DataPolicy> onAny(Collection<UUID> ids) {
        return SqlBatches.of(
                ids, some -> select("securable_id = any(?) and ended_at is null", (Object) some.toArray(UUID[]::new)));
    }

    List<DataPolicy> at(UUID securableId, Moment moment) {
        OffsetDateTime time = SqlTime.of(moment.recorded());
        return select("securable_id = ? and " + AT_MOMENT, securableId, time, time);
    }

    /** Returns some of the versions, ended ones too, that these objects have had. */
    List<DataPolicy> history(List<UUID> ids, long afterId, int limit) {
        return sql.sql(SELECT + "securable_id = any(?) and id > ? order by id limit ?")
                .param(ids.toArray(UUID[]::new))
                .params(afterId, limit)
                .query(PolicyStore::policy)
                .list();
    }

    /** Returns some of the policies that are in force anywhere. */
    List<DataPolicy> after(long id, int limit) {
        return sql.sql(SELECT + "ended_at is null and id > ? order by id limit ?")
                .params(id, limit)
                .query(PolicyStore::policy)
                .list();
    }

    List<DataPolicy> reading(Tag tag) {
        return select(
                (tag.column() == null ? "table_tag" : "column_tag") + " = ? and ended_at is null",
                tag.key().folded().getBytes(UTF_8));
    }

    List<DataPolicy> naming(UUID principalId) {
        return select("ended_at is null and definition like ?", "%" + principalId + "%");
    }

    private List<DataPolicy> select(String condition, Object... values) {
        return sql.sql(SELECT + condition + " order by id")
                .params(values)
                .query(PolicyStore::policy)
                .list();
    }

    private static DataPolicy policy(ResultSet row, int number) throws SQLException {
        OffsetDateTime endedAt = row.getObject(9, OffsetDateTime.class);
        return new DataPolicy(
                row.getLong(1),
                row.getObject(2, UUID.class),
                Name.of(row.getString(3)),
                StoredJson.read(row.getString(4), PolicyRule.class),
                row.getString(5),
                new Stamp(
                        row.getString(6), row.getObject(7, OffsetDateTime.class).toInstant()),
                endedAt == null ? null : new Stamp(row.getString(8), endedAt.toInstant()));
    }

    void add(UnitOfWork work, UUID securableId, Name name, PolicyRule rule, String hashKey) {
        work.emit(new CatalogEvent.PoliciesChanged(securableId));
        sql.sql(
                        "insert into data_policy (securable_id, name, definition, table_tag, column_tag, hash_key, set_by, set_at)"
                                + " values (?, ?, ?, ?, ?, ?, ?, ?)")
                .params(Arrays.asList(
                        securableId,
                        name.toString(),
                        StoredJson.write(rule),
                        keyOf(rule.tableTag()),
                        keyOf(rule.columnTag()),
                        hashKey,
                        work.actor().name(),
                        SqlTime.of(work.now())))
                .update();
    }

    private static SqlParameterValue keyOf(@Nullable TagTest tag) {
        return new SqlParameterValue(
                Types.VARBINARY, tag == null ? null : Name.fold(tag.key()).getBytes(UTF_8));
    }

    void end(UnitOfWork work, DataPolicy policy) {
        work.emit(new CatalogEvent.PoliciesChanged(policy.securableId()));
        sql.sql("update data_policy set ended_by = ?, ended_at = ?, hash_key = null where id = ?")
                .params(work.actor().name(), SqlTime.of(work.now()), policy.id())
                .update();
    }

    @EventListener
    void endWithTheirObjects(CatalogEvent.ObjectsPurged event) {
        SqlBatches.update(
                template,
                "update data_policy set ended_by = '(trash)', ended_at = greatest(set_at, current_timestamp), hash_key = null"
                        + " where ended_at is null and securable_id = any(?)",
                event.ids());
    }
}
