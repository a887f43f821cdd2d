package io.keydesk.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.keydesk.rig.Postgres;
import java.util.UUID;
import java.util.function.IntConsumer;

/**
 * Grows a catalog in PostgreSQL by copying the rows of one table that the API has made. A million tables take an hour through the API,
 * and minutes this way. The copies have no audit events. The server must be stopped, since nothing tells its caches.
 */
final class TableCloner {
    private static final int BATCH_SIZE = 50_000;

    private final Postgres postgres;

    TableCloner(Postgres postgres) {
        this.postgres = postgres;
    }

    /** Returns the id that the copy of this name gets. */
    static String idOf(String catalog, String table) {
        return UUID.nameUUIDFromBytes((catalog + table).getBytes(UTF_8)).toString();
    }

    /** Makes the tables with these numbers, in schemas that exist. */
    void copy(String catalog, Catalog.Table template, int from, int to, IntConsumer progress) {
        for (int first = from; first < to; first += BATCH_SIZE) {
            int end = Math.min(to, first + BATCH_SIZE);
            postgres.sql(statements(catalog, template, first, end));
            progress.accept(end);
        }
        postgres.sql("vacuum analyze");
        postgres.sql("checkpoint");
    }

    /** The template's name and its schema's occur in its rows only where they stand for themselves, so replacing them gives a new table. */
    private static String statements(String catalog, Catalog.Table template, int from, int to) {
        return """
                set session_replication_role = replica; set synchronous_commit = off;
                create temporary table fresh as
                select cast(overlay(overlay(digest placing '3' from 13) placing to_hex(8 + (cast(cast('x' || substr(digest, 17, 1) as bit(4)) as int) & 3)) from 17)
                       as uuid) as id, n.name, n.schema_name, s.id as parent_id
                from (select 't' || lpad(cast(i as text), 7, '0') as name, 's' || lpad(cast(i / 100 as text), 7, '0') as schema_name
                      from generate_series($FROM, $LAST) i) n
                cross join lateral (select md5('$CATALOG' || n.name) as digest) d
                join securable s on s.name = n.schema_name
                     and s.parent_id = (select p.parent_id from securable t join securable p on p.id = t.parent_id where t.id = '$ID');
                insert into securable (id, parent_id, kind, name_space, slot, name, folded_name, details, retained, created_by, created_at, updated_by, updated_at)
                select f.id, f.parent_id, kind, name_space, slot, f.name, convert_to(f.name, 'UTF8'), $RENAMED(details), retained, created_by, created_at,
                       updated_by, updated_at from fresh f, securable t where t.id = '$ID';
                insert into table_state (table_id, version, state) select f.id, version, $RENAMED(state) from fresh f, table_state where table_id = '$ID';
                insert into claim (securable_id, purpose, path, managed, stranded)
                select f.id, purpose, convert_to($RENAMED(convert_from(path, 'UTF8')), 'UTF8'), managed, stranded from fresh f, claim where securable_id = '$ID';
                insert into privilege_grant (securable_id, principal_id, privilege, granted_on, granted_by, granted_at)
                select f.id, principal_id, privilege, $RENAMED(granted_on), granted_by, granted_at from fresh f, privilege_grant
                where securable_id = '$ID' and revoked_at is null;
                insert into search_text (id, version, comment, columns)
                select f.id, (select version from search_clock) + row_number() over (order by f.name), comment, $RENAMED(columns)
                from fresh f, search_text t where t.id = '$ID';
                update search_clock set version = version + $LAST - $FROM + 1
                """.replaceAll(
                        "\\$RENAMED\\((\\w+|convert_from\\([^)]*\\))\\)",
                        "replace(replace($1, '" + template.name() + "', f.name), '" + template.schema()
                                + "', f.schema_name)")
                .replace("$FROM", String.valueOf(from))
                .replace("$LAST", String.valueOf(to - 1))
                .replace("$CATALOG", catalog)
                .replace("$ID", template.id());
    }
}
