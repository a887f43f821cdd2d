package io.keydesk.storage;

import io.keydesk.change.CatalogEvent;
import io.keydesk.change.UnitOfWork;
import io.keydesk.core.StoragePath;
import io.keydesk.db.OverlapQuery;
import io.keydesk.db.SqlBatches;
import io.keydesk.db.cache.CacheTags;
import io.keydesk.db.cache.ReadCache;
import jakarta.persistence.EntityManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Stores which object holds which folder. To find an overlap takes one look-up of the ancestors and one range probe. */
@Component
public class FolderClaimStore {
    /** A cached cover takes about this many bytes, besides its path. */
    private static final int COVER_WEIGHT = 300;

    private static final String SELECT = "select securable_id, purpose, path from claim";

    /** The order keeps PostgreSQL from scanning the table in the hope of an early match. */
    private static final String AND_FIRST_WITHIN =
            " union all (" + SELECT + " where purpose = ? and path >= ? and path < ? order by purpose, path limit 1)";

    public enum Purpose {
        /** A table's own folder. */
        DATA,
        EXTERNAL_LOCATION,
        /** A storage root's {@value StoragePath#MANAGED_FOLDER} folder. Catalogs and schemas may share one. */
        MANAGED_STORAGE,
        /** A folder that a dropped object had, and that anyone may take. */
        RELEASED
    }

    /**
     * Says which external location covers a folder.
     *
     * @param locationId null if no external location covers the folder
     * @param stranded whether a location once covered the folder, and none does now
     */
    public record LocationCoverage(@Nullable UUID locationId, boolean stranded) {
        private static final LocationCoverage STRANDED = new LocationCoverage(null, true);
    }

    public record Claim(UUID securableId, Purpose purpose, StoragePath path) {}

    /**
     * What is claimed around a folder.
     *
     * @param claims all claims on the folder and above it, and for each purpose one of those inside it
     */
    record Surroundings(StoragePath folder, List<Claim> claims) {
        boolean overlaps(Purpose purpose) {
            return claims.stream().anyMatch(claim -> claim.purpose() == purpose);
        }

        boolean liesIn(Purpose purpose) {
            return claims.stream()
                    .anyMatch(
                            claim -> claim.purpose() == purpose && claim.path().contains(folder));
        }
    }

    private final FolderClaimRepository rows;
    private final EntityManager entities;

    private final ReadCache cache;

    private final JdbcClient sql;
    private final JdbcTemplate template;

    FolderClaimStore(
            FolderClaimRepository rows,
            JdbcClient sql,
            JdbcTemplate template,
            EntityManager entities,
            ReadCache cache) {
        this.cache = cache;
        this.rows = rows;
        this.sql = sql;
        this.template = template;
        this.entities = entities;
    }

    /** Returns the holder of this folder or of one that contains it. */
    public Optional<UUID> holderOf(Purpose purpose, StoragePath path) {
        return enclosing(purpose, path).map(Claim::securableId);
    }

    /** Returns the claim on this folder or on one that contains it. */
    public Optional<Claim> enclosing(Purpose purpose, StoragePath path) {
        List<byte[]> paths = path.ancestorKeys();
        List<Claim> enclosing = sql.sql(claimsOn(paths))
                .params(paths)
                .query(FolderClaimStore::claim)
                .list();
        return enclosing.stream().filter(claim -> claim.purpose() == purpose).findFirst();
    }

    /** The purpose is no condition of the query, or H2 might walk all claims that have it. */
    private static String claimsOn(List<byte[]> paths) {
        return SELECT + " where " + SqlBatches.isOneOf("path", paths.size());
    }

    /** Finds out in one statement what the folder lies in and what it holds. */
    Surroundings around(StoragePath folder) {
        return around(folder, List.of(Purpose.DATA, Purpose.MANAGED_STORAGE, Purpose.EXTERNAL_LOCATION));
    }

    private Surroundings around(StoragePath folder, List<Purpose> purposes) {
        List<byte[]> ancestors = folder.ancestorKeys();
        JdbcClient.StatementSpec query = sql.sql(claimsOn(ancestors) + AND_FIRST_WITHIN.repeat(purposes.size()))
                .params(ancestors);
        for (Purpose purpose : purposes) {
            query = query.params(purpose.name(), folder.key(), folder.endKey());
        }
        return new Surroundings(folder, query.query(FolderClaimStore::claim).list());
    }

    private static Claim claim(ResultSet row, int number) throws SQLException {
        return new Claim(
                row.getObject(1, UUID.class), Purpose.valueOf(row.getString(2)), StoragePath.ofKey(row.getBytes(3)));
    }

    /** Tells whether this folder or one inside it is claimed. */
    public boolean anyWithin(Purpose purpose, StoragePath path) {
        return !sql.sql("select 1 from claim where purpose = ? and path >= ? and path < ? limit 1")
                .params(purpose.name(), path.key(), path.endKey())
                .query(Integer.class)
                .list()
                .isEmpty();
    }

    /** Tells whether anything that is not released {@linkplain StoragePath#extendsNameOf extends this folder's name}. */
    boolean anyExtendsNameOf(StoragePath folder) {
        return anyHeldBetween(folder.nameKey(), folder.key()) || anyHeldBetween(folder.endKey(), folder.endOfNameKey());
    }

    private boolean anyHeldBetween(byte[] from, byte[] until) {
        return !sql.sql("select 1 from claim where path >= ? and path < ? and purpose <> 'RELEASED' limit 1")
                .params(from, until)
                .query(Integer.class)
                .list()
                .isEmpty();
    }

    /** Returns every folder that is claimed for the purpose, by an object that is not dropped. */
    public List<StoragePath> foldersOf(Purpose purpose) {
        return sql.sql("""
                        select distinct c.path from claim c join securable s on s.id = c.securable_id
                        where c.purpose = ? and s.dropped_at is null order by c.path""")
                .param(purpose.name())
                .query((row, number) -> StoragePath.ofKey(row.getBytes(1)))
                .list();
    }

    /** Tells whether a live object claims this folder or one inside it. The claims that dropped objects keep do not count. */
    public boolean anyLiveWithin(Purpose purpose, StoragePath path) {
        return !rows.liveHoldersBetween(purpose.name(), path.key(), path.endKey(), Limit.of(1))
                .isEmpty();
    }

    /** Returns the folders in this one that clients named for tables or volumes. */
    public List<StoragePath> externalWithin(StoragePath path) {
        return rows.externalBetween(path.key(), path.endKey()).stream()
                .map(StoragePath::ofKey)
                .toList();
    }

    /** Returns the live holders of this folder and of those inside it. */
    public List<UUID> holdersWithin(Purpose purpose, StoragePath path) {
        return rows.liveHoldersBetween(purpose.name(), path.key(), path.endKey(), Limit.unlimited());
    }

    /** Tells whether the folder is, or lies in, one of this object's, and the object is not dropped. It never asks the cache. */
    public boolean isInLiveObject(StoragePath folder, UUID objectId) {
        List<StoragePath> ownFolders = sql.sql("""
                        select c.path from claim c join securable s on s.id = c.securable_id
                        where c.securable_id = ? and s.dropped_at is null""")
                .param(objectId)
                .query((row, number) -> StoragePath.ofKey(row.getBytes(1)))
                .list();
        return ownFolders.stream().anyMatch(own -> own.contains(folder));
    }

    /** Returns every claim, released ones too, that is, encloses or lies inside any of these folders. */
    public List<Claim> overlapping(List<StoragePath> folders) {
        return new OverlapQuery<>(template, SELECT, FolderClaimStore::claim, Claim::path).with(folders);
    }

    /** Returns the folders that these objects claim or have released. */
    public List<StoragePath> foldersOfAny(Collection<UUID> securableIds) {
        return SqlBatches.of(
                securableIds,
                some -> sql.sql("select path from claim where securable_id = any(?)")
                        .param(some.toArray(UUID[]::new))
                        .query((row, number) -> StoragePath.ofKey(row.getBytes(1)))
                        .list());
    }

    /** Counts the folders of objects and storage roots that lie in this one. */
    public long countWithin(StoragePath path) {
        return rows.countBetween(path.key(), path.endKey());
    }

    public boolean anyOverlaps(Purpose purpose, StoragePath path) {
        return around(path, List.of(purpose)).overlaps(purpose);
    }

    /** Marks the claims in a folder that its external location is leaving. */
    public void markLocationGone(UnitOfWork work, StoragePath folder) {
        work.emit(new CatalogEvent.LocationsChanged());
        rows.markLocationGone(folder.key(), folder.endKey());
    }

    /** Finds the external location that covers the folder. */
    public LocationCoverage coverOf(StoragePath path) {
        return cache.find(CacheTags.LOCATIONS, path, () -> loadCover(path)).orElse(LocationCoverage.STRANDED);
    }

    /** Returns empty for a stranded folder. That keeps it out of the cache, since any drop can end that state. */
    private Optional<ReadCache.Weighed<LocationCoverage>> loadCover(StoragePath path) {
        UUID locationId = holderOf(Purpose.EXTERNAL_LOCATION, path).orElse(null);
        if (locationId == null && rows.anyStranded(path.ancestorKeys())) {
            return Optional.empty();
        }
        return Optional.of(
                new ReadCache.Weighed<>(new LocationCoverage(locationId, false), COVER_WEIGHT + 2 * path.key().length));
    }

    /** @param managed the server chose the folder, and the claim outlives a drop */
    public void add(UnitOfWork work, UUID securableId, Purpose purpose, StoragePath path, boolean managed) {
        FolderClaimRow row = new FolderClaimRow();
        row.securableId = securableId;
        row.purpose = purpose.name();
        row.path = path.key();
        row.managed = managed;
        entities.persist(row);
        if (purpose == Purpose.EXTERNAL_LOCATION) {
            work.emit(new CatalogEvent.LocationsChanged());
        }
    }

    public void release(UUID securableId) {
        rows.release(securableId);
    }

    public void release(UUID securableId, StoragePath path) {
        rows.releaseOne(securableId, path.key());
    }

    /**
     * A client's URL can mean several folders. This returns the first of them that lies in an object's folder, or else the
     * usual reading.
     */
    public StoragePath claimedReadingOf(StoragePath given) {
        if (given.readings().size() == 1) {
            return given;
        }
        return given.readings().stream()
                .filter(reading -> holderOf(Purpose.DATA, reading).isPresent())
                .findFirst()
                .orElse(given);
    }

    /** Returns the storage roots that a catalog or schema holds: its own, and earlier ones in which it left objects. */
    public List<StoragePath> storageRootsOf(UUID containerId) {
        return sql.sql("select path from claim where securable_id = ? and purpose = 'MANAGED_STORAGE' order by id")
                .param(containerId)
                .query((row, number) -> StoragePath.ofKey(row.getBytes(1)).parent())
                .list();
    }
}
