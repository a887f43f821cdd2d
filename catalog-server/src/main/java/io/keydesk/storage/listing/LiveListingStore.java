package io.keydesk.storage.listing;

import io.keydesk.authz.LiveKey;
import io.keydesk.core.StoragePath;
import io.keydesk.db.SqlBatches;
import io.keydesk.db.SqlTime;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Stores the live keys that may list their folder's bare name. Each is also an ordinary row of {@code live_key}. */
@Component
public class LiveListingStore {
    private static final String SELECT = "select principal_id, securable_id, prefix, expires_at from live_listing";

    /** For more folders than this, as in a restore, it is cheaper to read every row than to look each prefix up. */
    private static final int MAX_FOLDERS_TO_LOOK_UP = 10;

    private final JdbcClient sql;
    private final Clock clock;

    LiveListingStore(JdbcClient sql, Clock clock) {
        this.sql = sql;
        this.clock = clock;
    }

    public void add(LiveKey key) {
        sql.sql("insert into live_listing (principal_id, securable_id, prefix, expires_at) values (?, ?, ?, ?)")
                .params(Arrays.asList(
                        key.holderId(), key.objectId(), key.folder().nameKey(), SqlTime.of(key.expiresAt())))
                .update();
    }

    /** Returns, for each of the folders that has any, the keys of other folders that can list the names of its files. */
    public Map<StoragePath, List<LiveKey>> seeing(Collection<StoragePath> folders) {
        Instant now = clock.instant();
        Map<ByteBuffer, List<LiveKey>> byPrefix = candidatesFor(folders).stream()
                .filter(key -> key.expiresAt().isAfter(now))
                .collect(Collectors.groupingBy(
                        key -> ByteBuffer.wrap(key.folder().nameKey())));
        if (byPrefix.isEmpty()) {
            return Map.of();
        }
        Map<StoragePath, List<LiveKey>> found = new HashMap<>();
        for (StoragePath folder : folders) {
            List<LiveKey> keys = prefixesOf(folder)
                    .flatMap(prefix -> byPrefix.getOrDefault(ByteBuffer.wrap(prefix), List.of()).stream())
                    .toList();
            if (!keys.isEmpty()) {
                found.put(folder, keys);
            }
        }
        return found;
    }

    /** Returns the keys of folders inside this one. Whoever writes anywhere in it can make a neighbour for each of them. */
    public List<LiveKey> inside(StoragePath folder) {
        return sql.sql(SELECT + " where prefix > ? and prefix < ? and expires_at > ?")
                .params(folder.key(), folder.endKey(), SqlTime.of(clock.instant()))
                .query(LiveListingStore::listing)
                .list();
    }

    private List<LiveKey> candidatesFor(Collection<StoragePath> folders) {
        if (folders.size() > MAX_FOLDERS_TO_LOOK_UP) {
            return sql.sql(SELECT).query(LiveListingStore::listing).list();
        }
        return SqlBatches.of(
                folders.stream().flatMap(LiveListingStore::prefixesOf).toList(),
                some -> sql.sql(SELECT + " where " + SqlBatches.isOneOf("prefix", some.size()))
                        .params(some)
                        .query(LiveListingStore::listing)
                        .list());
    }

    /** Returns the beginnings of the path that end within a name. The others are the folder's ancestors, and not its neighbours. */
    private static Stream<byte[]> prefixesOf(StoragePath folder) {
        if (folder.isLocal()) {
            return Stream.empty();
        }
        byte[] key = folder.key();
        return IntStream.range(folder.withAncestors().get(0).key().length + 1, key.length)
                .filter(length -> key[length] != '/' && key[length - 1] != '/')
                .mapToObj(length -> Arrays.copyOf(key, length));
    }

    private static LiveKey listing(ResultSet row, int number) throws SQLException {
        return new LiveKey(
                row.getObject(1, UUID.class),
                row.getObject(2, UUID.class),
                StoragePath.ofKey(row.getBytes(3)),
                /* write= */ false,
                row.getObject(4, OffsetDateTime.class).toInstant());
    }

    public void deleteExpired() {
        sql.sql("delete from live_listing where expires_at <= ?")
                .param(SqlTime.of(clock.instant()))
                .update();
    }
}
