package io.keydesk.object;

import static java.util.Objects.requireNonNull;

import io.keydesk.core.DropId;
import io.keydesk.core.Kind;
import io.keydesk.db.SqlBatches;
import io.keydesk.db.SqlTime;
import java.time.OffsetDateTime;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads dropped objects, which {@link SecurableStore} never returns. */
@Component
public class DroppedObjects {
    /**
     * One object on the way from the metastore down to another.
     *
     * @param drop null if the object is live
     */
    public record Level(Securable object, @Nullable DropId drop) {}

    /**
     * An object with the drop that took it.
     *
     * @param keepsFiles whether the drop asked that no purge delete the object's files
     */
    public record Dropped(Securable object, DropId drop, boolean keepsFiles) {}

    private final SecurableRepository rows;
    private final JdbcClient sql;
    private final DetailsReader detailsReader;

    DroppedObjects(SecurableRepository rows, JdbcClient sql, DetailsReader detailsReader) {
        this.rows = rows;
        this.sql = sql;
        this.detailsReader = detailsReader;
    }

    /** Returns the metastore, then each level down to the object, whether dropped or not. */
    public List<Level> chain(UUID id) {
        Deque<Level> chain = new ArrayDeque<>();
        for (UUID next = id; next != null; ) {
            SecurableRow row = rows.findByIdIn(List.of(next)).get(0);
            chain.push(new Level(row.value(detailsReader), row.droppedAt == null ? null : new DropId(row.droppedAt)));
            next = row.parentId;
        }
        return List.copyOf(chain);
    }

    /** Finds an object, whether it is dropped or not. */
    public Optional<Securable> object(UUID id) {
        return rows.findByIdIn(List.of(id)).stream().findFirst().map(row -> row.value(detailsReader));
    }

    /** Does the same for a batch of objects. */
    public List<Securable> objects(Collection<UUID> ids) {
        return rows.findByIdIn(ids).stream()
                .map(row -> row.value(detailsReader))
                .toList();
    }

    /** Returns the ids of the drop's Iceberg tables, by the UUIDs in their own metadata. */
    public Map<UUID, UUID> tablesByFormatId(DropId drop) {
        Map<UUID, UUID> tableByFormatId = new HashMap<>();
        sql.sql("select format_id, id from securable where dropped_at = ? and format_id is not null")
                .param(SqlTime.of(drop.droppedAt()))
                .query(row -> {
                    tableByFormatId.put(row.getObject(1, UUID.class), row.getObject(2, UUID.class));
                });
        return tableByFormatId;
    }

    /** Finds one of {@link #tablesByFormatId} whose UUID belongs to a live table, or to one that was dropped later. */
    public Optional<Securable> findTableRegisteredAgain(DropId drop, Map<UUID, UUID> tableByFormatId) {
        OffsetDateTime droppedAt = SqlTime.of(drop.droppedAt());
        List<UUID> reused = SqlBatches.of(tableByFormatId.keySet(), batch -> formatIdsInUseAfter(droppedAt, batch));
        return reused.stream().findFirst().map(tableByFormatId::get).flatMap(this::object);
    }

    private List<UUID> formatIdsInUseAfter(OffsetDateTime time, List<UUID> formatIds) {
        return sql.sql(
                        "select format_id from securable where (dropped_by is null or dropped_at > ?) and format_id = any(?)")
                .params(time, formatIds.toArray(UUID[]::new))
                .query((row, number) -> row.getObject(1, UUID.class))
                .list();
    }

    /** Returns those of the objects that were dropped later than this drop. */
    public Set<UUID> droppedAfter(Set<UUID> ids, DropId drop) {
        return SqlBatches.of(ids, rows::findByIdIn).stream()
                .filter(row -> row.droppedAt != null && row.droppedAt.isAfter(drop.droppedAt()))
                .map(row -> row.id)
                .collect(Collectors.toSet());
    }

    /** Returns the kind of each object of the drop, by its id. */
    public Map<UUID, Kind> kindsIn(DropId drop) {
        return kinds("select id, kind from securable where dropped_at = ?", drop);
    }

    /** Does what {@link #kindsIn} does, without the objects whose files the drop asked to keep. */
    public Map<UUID, Kind> purgeableKindsIn(DropId drop) {
        return kinds("select id, kind from securable where dropped_at = ? and retained = false", drop);
    }

    private Map<UUID, Kind> kinds(String query, DropId drop) {
        Map<UUID, Kind> kinds = new HashMap<>();
        sql.sql(query).param(SqlTime.of(drop.droppedAt())).query(row -> {
            kinds.put(row.getObject(1, UUID.class), Kind.valueOf(row.getString(2)));
        });
        return kinds;
    }

    /** Finds the object with this id, if it was dropped with its files kept. */
    public Optional<Dropped> withFilesKept(UUID id) {
        return rows.findByIdAndRetainedTrue(id).map(this::dropped);
    }

    /** Returns the dropped tables whose own metadata had this UUID, the latest first. */
    public List<Dropped> withFormatId(UUID formatId) {
        return rows.findByFormatIdAndDroppedAtIsNotNullOrderByDroppedAtDesc(formatId).stream()
                .map(this::dropped)
                .toList();
    }

    private Dropped dropped(SecurableRow row) {
        return new Dropped(row.value(detailsReader), new DropId(requireNonNull(row.droppedAt)), row.retained);
    }
}
