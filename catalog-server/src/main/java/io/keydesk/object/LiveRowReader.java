package io.keydesk.object;

import io.keydesk.core.Kind;
import io.keydesk.core.Name;
import io.keydesk.db.PlainReads;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Reads one live object, as every request does that misses the cache. */
@Component
class LiveRowReader {
    private static final String SELECT =
            "select id, parent_id, kind, name, details, created_by, created_at, updated_by, updated_at from securable where ";

    private final PlainReads sql;

    LiveRowReader(PlainReads sql) {
        this.sql = sql;
    }

    Optional<SecurableRow> named(UUID parentId, Kind nameSpace, Name name) {
        return read(
                SELECT + "parent_id = ? and name_space = ? and slot = ? and folded_name = ?",
                parentId,
                nameSpace.name(),
                SecurableRow.LIVE,
                name.key());
    }

    Optional<SecurableRow> withId(UUID id) {
        return read(SELECT + "id = ? and dropped_at is null", id);
    }

    private Optional<SecurableRow> read(String query, Object... values) {
        return sql.query(query, LiveRowReader::row, values).stream().findFirst();
    }

    /** Fills the fields that {@link SecurableRow#value} reads. */
    private static SecurableRow row(ResultSet stored, int number) throws SQLException {
        SecurableRow row = new SecurableRow();
        row.id = stored.getObject(1, UUID.class);
        row.parentId = stored.getObject(2, UUID.class);
        row.kind = stored.getString(3);
        row.name = stored.getString(4);
        row.details = stored.getString(5);
        row.createdBy = stored.getString(6);
        row.createdAt = stored.getObject(7, OffsetDateTime.class).toInstant();
        row.updatedBy = stored.getString(8);
        row.updatedAt = stored.getObject(9, OffsetDateTime.class).toInstant();
        return row;
    }
}
