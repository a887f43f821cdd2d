package io.keydesk.table.state;

import static io.keydesk.rig.Warehouse.set;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.ServerTest;
import io.keydesk.rig.Api;
import io.keydesk.rig.DeltaTable;
import io.keydesk.rig.Race;
import io.keydesk.rig.Reply;
import io.keydesk.rig.Warehouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** Tests that the commits to one table take turns, and hold up no other table. */
class TableQueueTest extends ServerTest {
    private final String schema = admin.newSchema();
    private final Warehouse taxi = Warehouse.of(admin, schema);

    /** Holds a row as a replica would that froze in the middle of a commit. */
    private static Connection lockRow(String table, String key, String id) throws SQLException {
        return lock("select * from " + table + " where " + key + " = ?", UUID.fromString(id));
    }

    private String icebergTable(String name) {
        taxi.create(name).ok();
        return id(admin.get("/tables/" + schema + "." + name));
    }

    private long metadataFiles(String table) throws IOException {
        try (Stream<Path> all =
                Files.list(Path.of(URI.create(taxi.pointer(table))).getParent())) {
            return all.count();
        }
    }

    private static void assertToldToComeBack(Reply reply) {
        reply.refused(429, "Nothing was changed");
        assertThat(reply.headers().firstValue("Retry-After")).isPresent();
    }

    @Test
    void lockedTablesRefuseTheirOwnCommitsAndHoldUpNoOthers() throws Exception {
        DeltaTable locked = DeltaTable.create(admin, schema + ".locked");
        DeltaTable free = DeltaTable.create(admin, schema + ".free");
        String iceberg = icebergTable("t");
        try (Connection first = lockRow("table_state", "table_id", locked.id());
                Connection second = lockRow("securable", "id", iceberg)) {
            List<CompletableFuture<Reply>> commits = Race.start(
                    40, i -> i % 2 == 0 ? locked.update(admin, DeltaTable.commit(1)) : taxi.commit("t", set("k", "v")));
            free.update(admin, DeltaTable.commit(1)).ok();
            admin.createTable(schema + ".other").ok();
            commits.forEach(commit -> assertToldToComeBack(commit.join()));
            first.rollback();
            second.rollback();
        }
        assertThat(metadataFiles("t")).isEqualTo(1);
        locked.update(admin, DeltaTable.commit(1)).ok();
        taxi.commit("t", set("k", "v")).ok();
    }

    @Test
    void aFullQueueRefusesAtOnceAndServesThoseInIt() {
        DeltaTable table = DeltaTable.create(admin, schema + ".t");
        List<CompletableFuture<Reply>> commits = bean(TableQueue.class)
                .inTurn(Set.of(UUID.fromString(table.id())), () -> {
                    List<CompletableFuture<Reply>> sent =
                            Race.start(100, i -> table.update(admin, DeltaTable.commit(1)));
                    eventually(() -> assertThat(sent.stream()
                                    .filter(CompletableFuture::isDone)
                                    .count())
                            .isGreaterThanOrEqualTo(4));
                    sent.stream()
                            .filter(CompletableFuture::isDone)
                            .forEach(early -> assertToldToComeBack(early.join()));
                    return sent;
                });
        assertThat(commits.stream().map(commit -> commit.join().status()))
                .containsOnly(200, 409, 429)
                .containsOnlyOnce(200);
    }

    private static void awaitWaiter() {
        eventually(() -> assertThat(Thread.getAllStackTraces().values().stream()
                        .flatMap(Stream::of)
                        .anyMatch(frame -> frame.getClassName().equals(TableQueue.class.getName())
                                && frame.getMethodName().equals("takeTurn")))
                .isTrue());
    }

    @Test
    void aCommitWhoseClientHasGoneIsNeverApplied() throws IOException {
        UUID id = UUID.fromString(icebergTable("t"));
        String body = JsonMapper.shared().writeValueAsString(taxi.change("t", set("abandoned", "v")));
        String request = ("POST %s HTTP/1.1\r\nHost: keydesk\r\nAuthorization: Bearer %s\r\n"
                        + "Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s")
                .formatted(Api.UNITY + taxi.path("/tables/t"), admin.token(), body.length(), body);
        bean(TableQueue.class).inTurn(Set.of(id), () -> {
            try (Socket client = new Socket("127.0.0.1", URI.create(site.url()).getPort())) {
                client.getOutputStream().write(request.getBytes(UTF_8));
                awaitWaiter();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            // Far less than the queue's own patience, after which the commit would end anyway.
            LockSupport.parkNanos(Duration.ofMillis(300).toNanos());
            return id;
        });
        assertThat(taxi.commit("t", set("k", "v")).ok().toString()).doesNotContain("abandoned");
        assertThat(metadataFiles("t")).isEqualTo(2);
    }

    @Test
    void aCommitIsAuthorizedAgainWhenItsTurnComes() {
        UUID id = UUID.fromString(icebergTable("t"));
        Api writer = site.newUser();
        admin.letRead(schema + ".t", writer);
        admin.grant("table", schema + ".t", writer, "MODIFY");
        taxi.as(writer).commit("t", set("k", "1")).ok();
        bean(TableQueue.class)
                .inTurn(Set.of(id), () -> {
                    CompletableFuture<Reply> commit =
                            CompletableFuture.supplyAsync(() -> taxi.as(writer).commit("t", set("k", "2")));
                    awaitWaiter();
                    admin.revoke("table", schema + ".t", writer, "MODIFY");
                    return commit;
                })
                .join()
                .refused(403, "MODIFY");
    }
}
