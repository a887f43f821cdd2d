package io.keydesk.policy;

import io.keydesk.change.CatalogEvent;
import io.keydesk.core.StoragePath;
import io.keydesk.db.OverlapQuery;
import io.keydesk.db.SqlBatches;
import io.keydesk.db.StoredJson;
import io.keydesk.storage.FolderPurged;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Stores the restricted folders. */
@Component
class RestrictedFolderStore {
    private static final String SELECT = "select id, path, table_id, origin from restricted_folder";

    private final JdbcClient sql;
    private final JdbcTemplate template;

    RestrictedFolderStore(JdbcClient sql, JdbcTemplate template) {
        this.sql = sql;
        this.template = template;
    }

    /** The database gives the rows their ids. */
    void add(List<RestrictedFolder> folders) {
        template.batchUpdate(
                "insert into restricted_folder (path, table_id, origin) values (?, ?, ?)",
                folders.stream()
                        .map(one -> new Object[] {one.folder().key(), one.tableId(), StoredJson.write(one.origin())})
                        .toList());
    }

    List<RestrictedFolder> overlapping(Collection<StoragePath> folders) {
        return new OverlapQuery<>(template, SELECT, RestrictedFolderStore::folder, RestrictedFolder::folder)
                .with(List.copyOf(folders));
    }

    Optional<RestrictedFolder> byId(long id) {
        return sql.sql(SELECT + " where id = ?")
                .param(id)
                .query(RestrictedFolderStore::folder)
                .optional();
    }

    List<RestrictedFolder> after(long id, int limit) {
        return sql.sql(SELECT + " where id > ? order by id limit ?")
                .params(id, limit)
                .query(RestrictedFolderStore::folder)
                .list();
    }

    private static RestrictedFolder folder(ResultSet row, int number) throws SQLException {
        return new RestrictedFolder(
                row.getLong(1),
                StoragePath.ofKey(row.getBytes(2)),
                row.getObject(3, UUID.class),
                StoredJson.read(row.getString(4), RestrictedFolder.Origin.class));
    }

    void delete(List<RestrictedFolder> folders) {
        template.batchUpdate(
                "delete from restricted_folder where id = ?",
                folders.stream().map(one -> new Object[] {one.id()}).toList());
    }

    @EventListener
    void forgetWithItsFiles(FolderPurged event) {
        sql.sql("delete from restricted_folder where path = ?")
                .param(event.folder().key())
                .update();
    }

    @EventListener
    void forgetWithTheRestore(CatalogEvent.ObjectsRestored event) {
        SqlBatches.update(template, "delete from restricted_folder where table_id = any(?)", event.ids());
    }
}
