package io.keydesk.feed;

import com.google.common.collect.Sets;
import io.keydesk.authz.Operation;
import io.keydesk.change.AuditEvent;
import io.keydesk.change.CatalogEvent;
import io.keydesk.core.Address;
import io.keydesk.core.PageSpace;
import io.keydesk.db.DeferredRows;
import io.keydesk.db.SqlTime;
import io.keydesk.db.Transactions;
import io.keydesk.request.RequestScope;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * The outbox. A database numbers rows when they are inserted and shows them when they are committed, so a reader who followed those
 * numbers could pass over a slow writer's row. So a row gets its place only afterwards, from whoever reads next, and writers share no lock.
 */
@Component
class ChangeStore {
    private static final int BATCH_SIZE = 1000;

    /** These change nothing that a follower of the catalog could see. */
    static final Set<Operation> NOT_CHANGES = Sets.immutableEnumSet(
            Operation.LOOK_UP,
            Operation.GET,
            Operation.READ_GRANTS,
            Operation.READ_COMMITS,
            Operation.READ_USERS,
            Operation.READ_TAGS,
            Operation.CHECK_HEALTH,
            Operation.VEND_READ,
            Operation.VEND_READ_WRITE,
            Operation.VEND_CREATE_TABLE,
            Operation.SIGN_IN,
            Operation.ISSUE_TOKEN,
            Operation.REVOKE_TOKEN,
            Operation.CHECK_STORAGE,
            Operation.RECONCILE,
            Operation.BUILD_FILTERED_COPY,
            Operation.DELETE_FILTERED_COPY,
            Operation.CREATE_STAGING_TABLE,
            Operation.EXPIRE_STAGING_TABLE);

    private static final Set<String> ACTIONS_LEFT_OUT =
            NOT_CHANGES.stream().map(Operation::name).collect(Collectors.toSet());

    /** Every place after {@code deletedUpTo}, up to {@code last}, has its event. */
    record Extent(long deletedUpTo, long last) {}

    private final JdbcClient sql;
    private final JdbcTemplate template;
    private final Transactions transactions;
    private final DeferredRows<Object[]> newEvents;

    ChangeStore(JdbcClient sql, JdbcTemplate template, Transactions transactions) {
        this.sql = sql;
        this.template = template;
        this.transactions = transactions;
        this.newEvents = new DeferredRows<>(rows -> template.batchUpdate(
                "insert into change_event (event_id, occurred_at, action, data) values (?, ?, ?, ?)", rows));
    }

    @EventListener
    void addToTransaction(CatalogEvent.Audited audited) {
        AuditEvent event = audited.event();
        if (event.outcome() != AuditEvent.Outcome.ALLOWED || ACTIONS_LEFT_OUT.contains(event.action())) {
            return;
        }
        Address object = event.subject() == null ? null : event.subject().address();
        ObjectNode data = JsonMapper.shared()
                .createObjectNode()
                .put("principal", event.stamp().by())
                .put("action", event.action())
                .put("securable_type", object == null ? null : object.kind().toString())
                .put("securable", Objects.toString(object, null))
                .put("request_id", event.requestId())
                .putPOJO("details", new TreeMap<>(event.details()));
        newEvents.add(new Object[] {
            UUID.randomUUID(),
            SqlTime.of(event.stamp().at()),
            event.action(),
            JsonMapper.shared().writeValueAsString(data)
        });
    }

    Extent extent() {
        return extent("");
    }

    private Extent extent(String locking) {
        return sql.sql("select deleted_up_to, last_place from feed_clock where id = 1" + locking)
                .query((row, number) -> new Extent(row.getLong(1), row.getLong(2)))
                .single();
    }

    /** Gives places to the oldest committed rows that have none, and returns how many those were. */
    private int placeSome() {
        if (unplaced(1).isEmpty()) {
            return 0;
        }
        return transactions.run(() -> {
            long last = extent(" for update").last();
            List<Long> ids = unplaced(BATCH_SIZE);
            template.batchUpdate(
                    "update change_event set place = ? where id = ?",
                    IntStream.range(0, ids.size())
                            .mapToObj(i -> new Object[] {last + i + 1, ids.get(i)})
                            .toList());
            sql.sql("update feed_clock set last_place = ? where id = 1")
                    .param(last + ids.size())
                    .update();
            return ids.size();
        });
    }

    private List<Long> unplaced(int limit) {
        return sql.sql("select id from change_event where place is null order by place, id limit ?")
                .param(limit)
                .query((row, number) -> row.getLong(1))
                .list();
    }

    /** Returns the events after a place, in order. The list is empty only if nothing has been committed since. */
    List<ChangeEvent> after(long place, int limit) {
        while (extent().last() < place + limit && placeSome() > 0) {
            RequestScope.ticket().dropIfClientHasGone();
        }
        PageSpace space = new PageSpace(PageSpace.ORDINARY_ITEM);
        List<Long> sizes = sql.sql("select octet_length(data) from change_event where place > ? order by place limit ?")
                .params(place, limit)
                .query((row, number) -> row.getLong(1))
                .list();
        int fitting = 0;
        while (fitting < sizes.size() && !space.isFull()) {
            space.add(sizes.get(fitting++));
        }
        return sql.sql(
                        "select place, event_id, occurred_at, action, data from change_event where place > ? and place <= ? order by place")
                .params(place, place + fitting)
                .query((row, number) -> new ChangeEvent(
                        row.getLong(1),
                        row.getObject(2, UUID.class),
                        row.getObject(3, OffsetDateTime.class).toInstant(),
                        row.getString(4),
                        row.getString(5)))
                .list();
    }

    /** Deletes some of the first events, as far as they are older than a time and not past a place. Returns whether it found any. */
    boolean deleteSome(Instant before, long upTo) {
        boolean firstIsOld = sql.sql("select occurred_at from change_event order by id limit 1")
                .query((row, number) -> row.getObject(1, OffsetDateTime.class).toInstant())
                .optional()
                .filter(before::isAfter)
                .isPresent();
        if (!firstIsOld) {
            return false;
        }
        List<ChangeEvent> old = after(extent().deletedUpTo(), BATCH_SIZE).stream()
                .takeWhile(event -> event.time().isBefore(before) && event.place() <= upTo)
                .toList();
        if (old.isEmpty()) {
            return false;
        }
        long end = old.get(old.size() - 1).place();
        return transactions.run(() -> {
            sql.sql("update feed_clock set deleted_up_to = greatest(deleted_up_to, ?) where id = 1")
                    .param(end)
                    .update();
            return sql.sql("delete from change_event where place > 0 and place <= ?")
                            .param(end)
                            .update()
                    > 0;
        });
    }
}
