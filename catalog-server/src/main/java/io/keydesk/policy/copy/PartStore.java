package io.keydesk.policy.copy;

import io.keydesk.db.StoredJson;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Stores the parts of filtered copies, each with its files. */
@Component
class PartStore {

    record DataFile(String name, long size) {}

    private final JdbcClient sql;

    PartStore(JdbcClient sql) {
        this.sql = sql;
    }

    List<Part> of(UUID copyId) {
        return sql.sql("select id, sources from filtered_part where copy_id = ?")
                .param(copyId)
                .query((row, number) -> new Part(
                        row.getObject(1, UUID.class), List.of(StoredJson.read(row.getString(2), String[].class))))
                .list();
    }

    /** Returns the files of each part, by the part's id. */
    Map<UUID, List<DataFile>> filesOf(UUID copyId) {
        Map<UUID, List<DataFile>> files = new HashMap<>();
        sql.sql("select id, files from filtered_part where copy_id = ?")
                .param(copyId)
                .query(row -> {
                    files.put(
                            row.getObject(1, UUID.class), List.of(StoredJson.read(row.getString(2), DataFile[].class)));
                });
        return files;
    }

    /** Returns the size of each copy that has files, by its id. */
    Map<UUID, Long> bytesByCopy() {
        Map<UUID, Long> bytes = new HashMap<>();
        sql.sql("select copy_id, sum(bytes) from filtered_part group by copy_id")
                .query(row -> {
                    bytes.put(row.getObject(1, UUID.class), row.getLong(2));
                });
        return bytes;
    }

    long totalBytes() {
        return sql.sql("select coalesce(sum(bytes), 0) from filtered_part")
                .query(Long.class)
                .single();
    }

    boolean exists(UUID partId) {
        return sql.sql("select 1 from filtered_part where id = ?")
                .param(partId)
                .query(Integer.class)
                .optional()
                .isPresent();
    }

    void add(UUID copyId, Part part, List<DataFile> files) {
        sql.sql("insert into filtered_part (id, copy_id, sources, files, bytes) values (?, ?, ?, ?, ?)")
                .params(
                        part.id(),
                        copyId,
                        StoredJson.write(part.sources()),
                        StoredJson.write(files),
                        files.stream().mapToLong(DataFile::size).sum())
                .update();
    }

    void keepOnly(UUID copyId, Set<UUID> partIds) {
        sql.sql("delete from filtered_part where copy_id = ? and not (id = any(?))")
                .param(copyId)
                .param(partIds.toArray(UUID[]::new))
                .update();
    }
}
