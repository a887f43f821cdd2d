package io.keydesk.storage;

import io.keydesk.authz.LiveKey;
import io.keydesk.core.StoragePath;
import io.keydesk.db.OverlapQuery;
import io.keydesk.db.SqlBatches;
import io.keydesk.db.SqlTime;
import io.keydesk.storage.listing.LiveListingStore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Stores the keys that were handed out and still work. A row outlives the object that it was made for, as the key does. */
@Component
public class LiveKeyStore {
    private final JdbcClient sql;
    private final JdbcTemplate template;
    private final Clock clock;
    private final LiveListingStore listings;

    LiveKeyStore(JdbcClient sql, JdbcTemplate template, LiveListingStore listings, Clock clock) {
        this.listings = listings;
        this.sql = sql;
        this.template = template;
        this.clock = clock;
    }

    /**
     * A key with what the reports show of it.
     *
     * @param accessKeyId null if the key has no public id
     */
    record Registered(long number, LiveKey key, @Nullable String accessKeyId, boolean signing) {}

    public void add(LiveKey key, @Nullable String accessKeyId, boolean signing) {
        sql.sql("insert into live_key (principal_id, securable_id, path, writes, expires_at, access_key_id, signing)"
                        + " values (?, ?, ?, ?, ?, ?, ?)")
                .params(Arrays.asList(
                        key.holderId(),
                        key.objectId(),
                        key.folder().key(),
                        key.write(),
                        SqlTime.of(key.expiresAt()),
                        accessKeyId,
                        signing))
                .update();
    }

    /** Asks the database, and not the cache that the request began with. */
    boolean isActive(UUID holderId) {
        return sql.sql("select active from principal where id = ?")
                .param(holderId)
                .query(Boolean.class)
                .optional()
                .orElse(false);
    }

    /** Returns some of the keys that follow a number, in their order. */
    List<Registered> after(long number) {
        return sql.sql(
                        "select principal_id, securable_id, path, writes, expires_at, id, access_key_id, signing from live_key"
                                + " where id > ? and expires_at > ? order by id limit 2000")
                .params(number, SqlTime.of(clock.instant()))
                .query((row, index) ->
                        new Registered(row.getLong(6), liveKey(row, index), row.getString(7), row.getBoolean(8)))
                .list();
    }

    /** Returns the keys that open all or a part of any of these folders. */
    public List<LiveKey> overlapping(List<StoragePath> folders) {
        Instant now = clock.instant();
        OverlapQuery<LiveKey> query = new OverlapQuery<>(
                template,
                "select principal_id, securable_id, path, writes, expires_at from live_key",
                LiveKeyStore::liveKey,
                LiveKey::folder);
        return query.with(folders).stream()
                .filter(key -> key.expiresAt().isAfter(now))
                .toList();
    }

    /** Tells whether someone else has a key that can write files which lie outside this folder and begin with its name. */
    boolean anyWritesBeside(StoragePath folder, UUID exceptHolderId) {
        List<byte[]> above = folder.parent().ancestorKeys();
        return anyWrites(SqlBatches.isOneOf("path", above.size()), above, exceptHolderId)
                || anyWrites("path >= ? and path < ?", List.of(folder.nameKey(), folder.key()), exceptHolderId)
                || anyWrites("path >= ? and path < ?", List.of(folder.endKey(), folder.endOfNameKey()), exceptHolderId);
    }

    private boolean anyWrites(String condition, List<byte[]> paths, UUID exceptHolderId) {
        return !sql.sql("select 1 from live_key where " + condition
                        + " and writes and principal_id <> ? and expires_at > ? limit 1")
                .params(paths)
                .params(exceptHolderId, SqlTime.of(clock.instant()))
                .query(Integer.class)
                .list()
                .isEmpty();
    }

    private static LiveKey liveKey(ResultSet row, int number) throws SQLException {
        return new LiveKey(
                row.getObject(1, UUID.class),
                row.getObject(2, UUID.class),
                StoragePath.ofKey(row.getBytes(3)),
                row.getBoolean(4),
                row.getObject(5, OffsetDateTime.class).toInstant());
    }

    public void deleteExpired() {
        listings.deleteExpired();
        sql.sql("delete from live_key where expires_at <= ?")
                .param(SqlTime.of(clock.instant()))
                .update();
    }
}
