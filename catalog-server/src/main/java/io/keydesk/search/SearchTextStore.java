package io.keydesk.search;

import io.keydesk.change.CatalogEvent;
import io.keydesk.db.DeferredRows;
import io.keydesk.db.SqlBatches;
import io.keydesk.tag.TagsChanged;
import jakarta.persistence.EntityManager;
import java.util.List;
import java.util.UUID;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Writes the words that search reads, in the transaction of the change. Each write gives its rows a new version, by
 * which {@link SearchIndex} finds what has changed.
 */
@Component
class SearchTextStore {
    private static final String CURRENT_VERSION = "(select version from search_clock where id = 1)";

    private final JdbcClient sql;
    private final JdbcTemplate template;
    private final EntityManager entities;
    private final DeferredRows<Object[]> newRows = new DeferredRows<>(this::insert);

    /** These wait for the end of the transaction, since a large change must not lock the version counter while it works. */
    private final DeferredRows<UUID> droppedOrRestored = DeferredRows.untilCommit(this::touchWithContents);

    private final DeferredRows<Object[]> newTags = DeferredRows.untilCommit(this::replaceTags);

    SearchTextStore(JdbcClient sql, JdbcTemplate template, EntityManager entities) {
        this.sql = sql;
        this.template = template;
        this.entities = entities;
    }

    @EventListener
    void on(CatalogEvent.ObjectCreated event) {
        event.description().ifPresent(description -> add(event.id(), SearchWords.of(description)));
    }

    @EventListener
    void on(CatalogEvent.DefinitionCreated event) {
        add(event.id(), SearchWords.of(event.description()));
    }

    /** Even without new words the row gets a new version, because search also finds an object by its name and its owner. */
    @EventListener
    void on(CatalogEvent.ObjectChanged event) {
        event.description()
                .ifPresentOrElse(
                        description -> replace(event.id(), SearchWords.of(description)),
                        () -> touch("id = ?", event.id()));
    }

    @EventListener
    void on(CatalogEvent.DefinitionChanged event) {
        replace(event.id(), SearchWords.of(event.description()));
    }

    @EventListener
    void on(CatalogEvent.ObjectsDropped event) {
        droppedOrRestored.add(event.topId());
    }

    @EventListener
    void on(CatalogEvent.ObjectsRestored event) {
        droppedOrRestored.add(event.topId());
    }

    @EventListener
    void on(CatalogEvent.ObjectsPurged event) {
        SqlBatches.update(template, "delete from search_text where id = any(?)", event.ids());
    }

    @EventListener
    void on(CatalogEvent.PrincipalRenamed event) {
        touchOwnedBy(event.id());
    }

    @EventListener
    void on(CatalogEvent.AllGrantsEnding event) {
        touchOwnedBy(event.principalId());
    }

    private void add(UUID id, SearchWords words) {
        newRows.add(new Object[] {id, words.comment(), words.columns()});
    }

    private void insert(List<Object[]> rows) {
        raiseVersion();
        template.batchUpdate(
                "insert into search_text (id, comment, columns, version) values (?, ?, ?, " + CURRENT_VERSION + ")",
                rows);
    }

    private void replace(UUID id, SearchWords words) {
        write(
                "update search_text set comment = ?, columns = ?, version = " + CURRENT_VERSION + " where id = ?",
                words.comment(),
                words.columns(),
                id);
    }

    /** Gives the rows a new version without new words, so that the index reads their objects again, and all that those hold. */
    private void touchWithContents(List<UUID> ids) {
        newRows.write();
        raiseVersion();
        SqlBatches.update(
                template,
                "update search_text set version = %1$s, contents_version = %1$s where id = any(?)"
                        .formatted(CURRENT_VERSION),
                ids);
    }

    private void touchOwnedBy(UUID principalId) {
        touch("""
                id in (select g.securable_id from privilege_grant g
                    where g.principal_id = ? and g.privilege = 'OWNER' and g.revoked_at is null)""", principalId);
    }

    private void touch(String condition, Object value) {
        write("update search_text set version = " + CURRENT_VERSION + " where " + condition, value);
    }

    private void write(String statement, Object... values) {
        newRows.write();
        raiseVersion();
        sql.sql(statement).params(values).update();
    }

    /**
     * Raises the version counter, whose row then stays locked until the commit. The flush comes first to avoid a
     * deadlock: a table commit may hold a row that this transaction is yet to write, and wait for the counter.
     */
    private void raiseVersion() {
        entities.flush();
        sql.sql("update search_clock set version = version + 1 where id = 1").update();
    }

    @EventListener
    void on(TagsChanged event) {
        newTags.add(new Object[] {SearchWords.ofTags(event.tags()), event.securableId()});
    }

    private void replaceTags(List<Object[]> rows) {
        newRows.write();
        raiseVersion();
        template.batchUpdate("update search_text set tags = ?, version = " + CURRENT_VERSION + " where id = ?", rows);
    }
}
