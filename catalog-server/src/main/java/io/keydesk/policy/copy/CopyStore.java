package io.keydesk.policy.copy;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.keydesk.core.StoragePath;
import io.keydesk.db.SqlTime;
import io.keydesk.db.StoredJson;
import io.keydesk.policy.CopyRecipe;
import io.keydesk.policy.StoredCopies;
import io.keydesk.policy.filter.Reader;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Stores filtered copies and their leases. Each change is one statement that names the state it expects, so replicas need no lock. */
@Component
class CopyStore implements StoredCopies {
    static final Duration LEASE = Duration.ofSeconds(30);

    private static final String SELECT = """
            select id, table_id, folder, reader, read_at, behind, source_mark, source_version, current_at, failure, deleting,
                   lease, lease_holder, lease_until
            from filtered_copy\s""";
    private static final String FREE = "(lease is null or lease_until < ?)";
    private static final Duration KEEP_IN_MEMORY = Duration.ofSeconds(1);
    private static final int MAX_KEPT = 10_000;

    private final JdbcClient sql;
    private final Clock clock;
    private final Cache<UUID, Optional<Copy>> recent = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MAX_KEPT)
            .expireAfterWrite(KEEP_IN_MEMORY)
            .build();

    CopyStore(JdbcClient sql, Clock clock) {
        this.sql = sql;
        this.clock = clock;
    }

    Optional<Copy> byId(UUID id) {
        Optional<Copy> copy = select("where id = ?", id).stream().findFirst();
        recent.put(id, copy);
        return copy;
    }

    /** Returns the copy as it was up to a second ago. That decides no access, and can only make the copy look older than it is. */
    Optional<Copy> recently(UUID id) {
        Optional<Copy> known = recent.asMap().get(id);
        return known == null ? byId(id) : known;
    }

    @Override
    public Optional<String> sourceVersionOf(UUID copyId) {
        return recently(copyId)
                .filter(copy -> !copy.deleting())
                .map(Copy::built)
                .map(Copy.Built::version);
    }

    /** A folder ends in two ids, each after a slash. Without them, all folders under one storage root are one row. */
    @Override
    public List<StoragePath> folders() {
        return sql.sql("select left(folder, length(folder) - 74) from filtered_copy"
                        + " union select left(folder, length(folder) - 74) from filter_garbage")
                .query((row, number) -> StoragePath.ofUrl(row.getString(1)))
                .list();
    }

    Optional<Copy> underLease(UUID leaseId) {
        return select("where lease = ?", leaseId).stream().findFirst();
    }

    /** There are no more copies than a setting allows, so they can be read at once. */
    List<Copy> all() {
        return select("order by table_id, id");
    }

    List<Copy> of(UUID tableId) {
        return select("where table_id = ? order by id", tableId);
    }

    /** Returns the copies that were up to date when their sources were last looked at, which was before this time. */
    List<Copy> uncheckedSince(Instant time) {
        return select("where not behind and not deleting and checked_at < ? order by checked_at", SqlTime.of(time));
    }

    /** Returns the copies that need work, those that have waited longest first. One that has failed since the time is left out. */
    List<Copy> needingWork(Instant failedBefore) {
        return select(
                "where behind and not deleting and (failed_at is null or failed_at < ?) order by checked_at",
                SqlTime.of(failedBefore));
    }

    private List<Copy> select(String rest, Object... values) {
        return sql.sql(SELECT + rest).params(values).query(CopyStore::copy).list();
    }

    private static Copy copy(ResultSet row, int number) throws SQLException {
        UUID lease = row.getObject(12, UUID.class);
        return new Copy(
                row.getObject(1, UUID.class),
                row.getObject(2, UUID.class),
                StoragePath.ofUrl(row.getString(3)),
                StoredJson.read(row.getString(4), Reader.class),
                time(row, 5),
                row.getBoolean(6),
                row.getString(7) == null ? null : new Copy.Built(row.getString(7), row.getString(8), time(row, 9)),
                row.getString(10),
                row.getBoolean(11),
                lease == null ? null : new Copy.Lease(lease, row.getObject(13, UUID.class), time(row, 14)));
    }

    private static Instant time(ResultSet row, int column) throws SQLException {
        return row.getObject(column, OffsetDateTime.class).toInstant();
    }

    /** Asks for a copy, and returns false if the limit leaves no room for it. */
    boolean want(CopyRecipe recipe, UUID tableId, Reader reader, int limit) {
        try {
            return change(
                    recipe.id(),
                    """
                    insert into filtered_copy (id, table_id, folder, reader, read_at, checked_at, behind, deleting)
                    select ?, ?, ?, ?, ?, ?, true, false where (select count(*) from filtered_copy) < ?""",
                    recipe.id(),
                    tableId,
                    recipe.folder().url(),
                    StoredJson.write(reader),
                    now(),
                    now(),
                    limit);
        } catch (DuplicateKeyException anotherReaderWasFirst) {
            return true;
        }
    }

    void markRead(Copy copy) {
        change(copy.id(), "update filtered_copy set read_at = ? where id = ?", now(), copy.id());
    }

    /** Notes what a look at the source has found, unless the copy has been built again meanwhile. */
    void markChecked(Copy copy, Copy.Built built, Instant lookedAt, boolean isCurrent) {
        change(
                copy.id(),
                "update filtered_copy set checked_at = ?, behind = behind or ?,"
                        + " current_at = greatest(current_at, ?) where id = ? and source_mark = ?",
                SqlTime.of(lookedAt),
                !isCurrent,
                SqlTime.of(isCurrent ? lookedAt : built.currentAt()),
                copy.id(),
                built.mark());
    }

    /**
     * Takes the lease for a worker, unless another has it or the work is done. The copy goes to the end of the queue, since one that
     * kills its workers would otherwise be given to each of them first.
     */
    boolean lease(Copy copy, UUID leaseId, UUID holderId) {
        return change(
                copy.id(),
                "update filtered_copy set failure = case when lease is null then failure else ? end,"
                        + " lease = ?, lease_holder = ?, lease_until = ?, leased_at = ?, checked_at = ?"
                        + " where id = ? and behind and not deleting and " + FREE,
                "A worker stopped while it built the copy. It may need more memory.",
                leaseId,
                holderId,
                now().plus(LEASE),
                now(),
                now(),
                copy.id(),
                now());
    }

    /** Notes the source's version that the lease is for. It was read after the lease was taken, so it was the latest then. */
    void pin(Copy copy, UUID leaseId, String mark) {
        change(copy.id(), "update filtered_copy set leased_mark = ? where lease = ?", mark, leaseId);
    }

    /** Renews a lease that nobody has taken over. Inside a transaction, that keeps the lease until the transaction ends. */
    boolean renew(UUID leaseId) {
        return sql.sql("update filtered_copy set lease_until = ? where lease = ?")
                        .params(now().plus(LEASE), leaseId)
                        .update()
                == 1;
    }

    boolean finish(Copy copy, UUID leaseId, String version) {
        return change(copy.id(), """
                update filtered_copy set source_mark = leased_mark, source_version = ?, current_at = leased_at, checked_at = leased_at,
                    behind = false, failure = null, failed_at = null, lease = null
                where lease = ?""", version, leaseId);
    }

    void fail(Copy copy, UUID leaseId, String why) {
        change(
                copy.id(),
                "update filtered_copy set failure = ?, failed_at = ?, checked_at = ?, lease = null where lease = ?",
                why,
                now(),
                now(),
                leaseId);
    }

    /** Stops the copy from being served, and takes any worker's lease away. */
    void markDeleting(Copy copy) {
        change(
                copy.id(),
                "update filtered_copy set deleting = true, lease = null where id = ? and not deleting",
                copy.id());
    }

    /** Takes the lease for deleting the files, so that no replica goes on deleting after another has let the folder be used again. */
    boolean leaseForDeletion(Copy copy, UUID leaseId) {
        return change(
                copy.id(),
                "update filtered_copy set lease = ?, lease_holder = null, lease_until = ? where id = ? and deleting and "
                        + FREE,
                leaseId,
                now().plus(LEASE),
                copy.id(),
                now());
    }

    void delete(Copy copy, UUID leaseId) {
        change(copy.id(), "delete from filtered_copy where lease = ?", leaseId);
    }

    @CanIgnoreReturnValue
    private boolean change(UUID id, String statement, Object... values) {
        int rows = sql.sql(statement).params(values).update();
        recent.invalidate(id);
        return rows == 1;
    }

    private OffsetDateTime now() {
        return SqlTime.of(clock.instant());
    }
}
