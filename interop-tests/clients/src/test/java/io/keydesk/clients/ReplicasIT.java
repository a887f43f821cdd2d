package io.keydesk.clients;

import static io.keydesk.rig.Api.json;
import static io.keydesk.rig.Race.race;
import static io.keydesk.rig.Site.unique;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.DeltaTable;
import io.keydesk.rig.Group;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Postgres;
import io.keydesk.rig.Race;
import io.keydesk.rig.Site;
import io.keydesk.rig.Tools;
import io.keydesk.rig.Visitor;
import io.keydesk.rig.Warehouse;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two server processes on one PostgreSQL. */
@Tag("grows")
class ReplicasIT {
    private static final int TRIES = 3;
    private static final int ROUNDS = Boolean.getBoolean("soak") ? 300 : 15;
    private static final Site ONE = new Site(Child.freePort());
    private static final List<Child> SERVERS = new ArrayList<>();
    private static Postgres database;
    private static Site other;

    private final Api admin = ONE.admin();
    private final Api user = ONE.newUser().at(other);
    private final String schema = admin.newSchema();
    private final String table = schema + ".t";
    private final String list = "/tables?schema_name=taxi&catalog_name=" + schema.replace(".taxi", "");

    /** At the same moment, so that they also race to make the schema and the metastore. */
    @BeforeAll
    static void startBoth() {
        database = Tools.need("PostgreSQL", Postgres.start());
        other = ONE.with(database.settings())
                .with(List.of("--keydesk.console.url=" + ONE.url()))
                .with(List.of("--spring.datasource.url=" + database.url() + "?options=-c%20log_statement=all"))
                .replica();
        Race.start(2, i -> (i == 0 ? ONE : other).start(Installation.JAR))
                .forEach(server -> SERVERS.add(server.join()));
    }

    @AfterAll
    static void stopBoth() {
        SERVERS.forEach(Child::close);
    }

    private Api adminAt(int i) {
        return i % 2 == 0 ? admin : admin.at(other);
    }

    @Test
    void whatOneAcknowledgesHoldsOnTheOthersNextRequestUnderLoad() {
        DeltaTable delta = DeltaTable.create(admin, table);
        Warehouse iceberg = Warehouse.of(admin, schema);
        iceberg.create("i").ok();
        Group group = Group.create(admin, user.id());
        String userId = user.id();
        admin.letRead(table, group.principal());
        admin.letRead(schema + ".i", user);
        Api session = new Api(
                other.url(),
                user.exchange(user.token(), "").ok().required("access_token").asString(),
                "");
        AtomicBoolean busy = new AtomicBoolean(true);
        // These keep filling the other's cache with just what is about to change.
        List<CompletableFuture<Set<Integer>>> load = Race.start(4, i -> {
            Set<Integer> statuses = new HashSet<>();
            while (busy.get()) {
                statuses.add((i == 0
                                ? user.get(list)
                                : i == 1 ? user.vend(delta.id(), "READ") : user.get("/tables/" + table))
                        .status());
            }
            return statuses;
        });
        try {
            session.vend(delta.id(), "READ").ok();
            for (int round = 1; round <= ROUNDS; round++) {
                admin.revoke("table", table, group.principal(), "SELECT");
                user.vend(delta.id(), "READ").refused(403, "SELECT");
                assertThat(user.get(list).each("tables", "name")).containsExactly("i");
                admin.grant("table", table, group.principal(), "SELECT");
                user.vend(delta.id(), "READ").ok();

                group.remove(userId).ok();
                user.get("/tables/" + table).refused(403, "SELECT");
                group.add(userId).ok();
                user.get("/tables/" + table).ok();

                admin.patch("/tables/" + table, json("new_name", "u")).ok();
                user.get("/tables/" + table).expect(404);
                assertThat(user.get(list).each("tables", "name")).containsExactly("i", "u");
                admin.patch("/tables/" + schema + ".u", json("new_name", "t")).ok();

                delta.update(admin, DeltaTable.commit(round), DeltaTable.published(round - 1))
                        .ok();
                assertThat(user.get(delta.path())
                                .ok()
                                .required("latest-table-version")
                                .asInt())
                        .isEqualTo(round);
                String file = iceberg.commit("i", Warehouse.set("round", "r" + round))
                        .ok()
                        .required("metadata-location")
                        .asString();
                assertThat(user.get(list).text()).contains("\"r" + round + "\"");
                assertThat(iceberg.as(user).pointer("i")).isEqualTo(file);
            }
            // This comes last, because it ends the token that the load uses.
            admin.scim(Api.USERS + "/" + userId, "op", "replace", "path", "active", "value", false)
                    .ok();
            user.get("/tables/" + table).refused(403, "deactivated");
            admin.scim(Api.USERS + "/" + userId, "op", "replace", "path", "active", "value", true)
                    .ok();
            session.get(Api.ME).expect(401);
            user.get(Api.ME).refused(401, "Sign in again");
            ONE.signIn(user.name()).at(other).get("/tables/" + table).ok();
        } finally {
            busy.set(false);
        }
        assertThat(load).flatMap(CompletableFuture::join).contains(200, 403).isSubsetOf(200, 401, 403, 404);
    }

    @Test
    void racesAcrossBothHaveOneWinner() {
        DeltaTable delta = DeltaTable.create(admin, table);
        for (int round = 1; round <= ROUNDS; round++) {
            int version = round;
            String folder = "file:///keydesk-test/" + unique("nest");
            assertThat(race(4, i -> adminAt(i).createTable(schema + (i < 2 ? ".n" : ".N") + version)))
                    .containsExactly(200, 400, 400, 400);
            assertThat(race(
                            4,
                            i -> adminAt(i)
                                    .createTable(
                                            schema + "." + unique("f"), "storage_location", folder + "/in".repeat(i))))
                    .containsExactly(200, 400, 400, 400);
            assertThat(race(
                            4,
                            i -> delta.update(
                                    adminAt(i), DeltaTable.commit(version), DeltaTable.published(version - 1))))
                    .containsExactly(200, 409, 409, 409);
        }
    }

    @Test
    void aGapInTheChangeLogOrAnUndoneEpochClearsTheCache() throws SQLException {
        admin.createTable(table).ok();
        admin.letRead(table, user);
        try (Connection direct = DriverManager.getConnection(database.url(), Postgres.USER, "")) {
            user.get("/tables/" + table).ok();
            admin.revoke("table", table, user, "SELECT");
            direct.createStatement().execute("delete from change_log");
            user.get("/tables/" + table).expect(403);

            admin.grant("table", table, user, "SELECT");
            user.get("/tables/" + table).ok();
            // As after a failover that lost the grant, and then took another change.
            direct.createStatement()
                    .execute(
                            "delete from privilege_grant where id = (select max(id) from privilege_grant); update clock set nonce = nonce # 1");
            user.get("/tables/" + table).expect(403);
        }
    }

    @Test
    void aWarmGetIsOneStatementAndAListIsAFixedNumber() {
        user.get(Api.ME).ok();
        admin.letUse(schema, user);
        // The first table that a replica shows makes it read which objects have policies.
        String elsewhere = admin.newSchema() + ".t";
        admin.createTable(elsewhere).ok();
        admin.at(other).get("/tables/" + elsewhere).ok();
        for (int size : List.of(3, 40)) {
            List<String> lists =
                    Stream.generate(() -> listOfNewSchema(size)).limit(TRIES).toList();
            IntConsumer read = index -> assertThat(user.get(lists.get(index)).each("tables", "name"))
                    .hasSize(size);
            assertThat(statements(read)).as("a cold list of " + size).isEqualTo(4);
            assertThat(statements(read)).as("a warm list of " + size).isEqualTo(2);
        }

        DeltaTable delta = DeltaTable.create(admin, table);
        Warehouse.of(admin, schema).create("i").ok();
        admin.grant("schema", schema, user, "SELECT");
        for (String path : List.of(
                "/tables/" + table, delta.path(), Warehouse.of(user, schema).path("/tables/i"))) {
            user.get(path).ok();
            assertThat(statements(index -> user.get(path).ok())).as(path).isEqualTo(1);
        }
    }

    private String listOfNewSchema(int size) {
        String fresh = admin.newSchema();
        admin.letUse(fresh, user);
        for (int number = 0; number < size; number++) {
            admin.createTable(fresh + ".t" + number).ok();
            admin.grant("table", fresh + ".t" + number, user, "SELECT");
        }
        user.get("/schemas/" + fresh).ok();
        return "/tables?catalog_name=" + fresh.replace(".", "&schema_name=");
    }

    /**
     * Counts the queries that PostgreSQL logs during a request, which is given the number of its try. Background work can only add to them,
     * so the least of the tries counts.
     */
    private static long statements(IntConsumer request) {
        return IntStream.range(0, TRIES)
                .mapToLong(index -> {
                    int before = database.log().length();
                    request.accept(index);
                    return database.log()
                            .substring(before)
                            .lines()
                            .filter(line -> line.matches(".*LOG: +(execute|statement).*: select .*"))
                            .count();
                })
                .min()
                .orElseThrow();
    }

    @Test
    void theConsoleNeedsNoStickyRouting() {
        Visitor atOther = Visitor.signIn(ONE, other, Site.ADMIN);
        Visitor atOne = new Visitor(ONE, atOther.cookie());
        admin.createTable(table).ok();
        assertThat(atOther.get("/ui/search?q=" + table).text()).contains(">" + table + "<");

        atOne.post("/ui/drop", "name=" + table + "&confirmed=true&_csrf=" + atOther.formToken())
                .expect(303);
        assertThat(atOther.get("/ui/search?q=" + table).text()).doesNotContain(">" + table + "<");
        atOne.submit("/ui/sign-out", "").expect(303);
        atOther.get("/ui/trash").expect(401);
    }
}
