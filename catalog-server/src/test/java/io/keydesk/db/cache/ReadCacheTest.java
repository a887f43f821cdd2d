package io.keydesk.db.cache;

import static io.keydesk.rig.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.ServerTest;
import io.keydesk.rig.Api;
import io.keydesk.rig.Group;
import io.keydesk.rig.Site;
import io.keydesk.settings.Settings;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Checks that the cache never keeps what an eviction or a rollback made stale. */
class ReadCacheTest extends ServerTest {
    private static final UUID TAG = UUID.randomUUID();

    private final Settings given = bean(Settings.class);
    private final ReadCache cache = new ReadCache(
            new Settings(
                    given.dataDir(),
                    given.auth(),
                    given.storage(),
                    given.vendingTtl(),
                    given.audit(),
                    given.trash(),
                    given.conversionRetention(),
                    given.filtering(),
                    given.feed(),
                    1 << 20,
                    null,
                    null),
            new SimpleMeterRegistry());

    private String read(String fromDatabase, Runnable meanwhile) {
        return cache.get(TAG, "slot", () -> {
            meanwhile.run();
            return new ReadCache.Weighed<>(fromDatabase, 1);
        });
    }

    @Test
    void aReadThatRacedAnEvictionIsNotKept() {
        RequestCacheState.current().validated = true;
        for (Eviction eviction : List.of(new Eviction.Tags(Set.of(TAG)), Eviction.EVERYTHING)) {
            cache.evict(Eviction.EVERYTHING);
            assertThat(read("stale", () -> cache.evict(eviction))).isEqualTo("stale");
            assertThat(read("fresh", () -> {})).isEqualTo("fresh");
            assertThat(read("not asked", () -> {})).isEqualTo("fresh");
        }
    }

    @Test
    void aFillIsKeptUnlessItRacedAnEviction() {
        RequestCacheState.current().validated = true;
        long evictionsBefore = cache.evictions();
        cache.evict(new Eviction.Tags(Set.of(TAG)));
        cache.fill(evictionsBefore, TAG, "slot", new ReadCache.Weighed<>("stale", 1));
        cache.fill(cache.evictions(), TAG, "slot", new ReadCache.Weighed<>("fresh", 1));
        assertThat(read("not asked", () -> {})).isEqualTo("fresh");
    }

    @Test
    void aRequestThatWasNotValidatedReadsTheDatabase() {
        RequestCacheState.current().validated = true;
        read("cached", () -> {});
        RequestCacheState.current().validated = false;
        assertThat(read("from the database", () -> {})).isEqualTo("from the database");
    }

    @AfterEach
    void closeTheCache() {
        RequestCacheState.current().validated = false;
    }

    @Test
    void aChangeThatIsRolledBackLeavesNothingCached() {
        String table = admin.newSchema() + ".t";
        admin.createTable(table).ok();
        Api user = site.newUser();
        admin.letUse(table.substring(0, table.lastIndexOf('.')), user);
        Map<String, Object> grant = json("principal", user.name(), "add", List.of("SELECT"));
        admin.patch(
                        "/permissions/table/" + table,
                        json("changes", List.of(grant, grant, json("principal", "nobody", "add", List.of("SELECT")))))
                .refused(404, "nobody");
        user.get("/tables/" + table).refused(403, "SELECT");
    }

    @Test
    void anObjectWithManyGrantsIsJudgedAlike() {
        String schema = admin.newSchema();
        String list = "/tables?schema_name=taxi&catalog_name=" + schema.replace(".taxi", "");
        admin.createTable(schema + ".t").ok();
        Api user = site.newUser();
        admin.letUse(schema, user);
        IntStream.range(0, 17)
                .forEach(i -> admin.grant(
                        "table",
                        schema + ".t",
                        Group.create(admin).principal(),
                        "SELECT",
                        "MODIFY",
                        "MANAGE",
                        "ALL PRIVILEGES"));
        assertThat(user.get(list).each("tables", "owner")).isEmpty();
        admin.grant("table", schema + ".t", user, "SELECT");
        assertThat(user.get(list).each("tables", "owner")).containsExactly(Site.ADMIN);
        admin.revoke("table", schema + ".t", user, "SELECT");
        user.get("/tables/" + schema + ".t").refused(403, "SELECT");
    }
}
