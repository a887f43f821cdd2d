package io.keydesk.request;

import static io.keydesk.rig.Race.race;
import static io.keydesk.rig.Site.unique;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.ServerTest;
import io.keydesk.rig.Api;
import io.keydesk.rig.Reply;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One caller takes all that it can get of something, and the admin must still be served. */
class FairShareTest extends ServerTest {
    private static final int SEATS = 192;
    private static final int MORE_THAN_ALL_THREADS = 300;
    private static final String CREATE_CATALOG = "POST " + Api.UNITY + "/catalogs";
    private static final String RECEIVING_A_BODY = "BufferedBodyRequest.receive";
    private static final String WAITING_FOR_THE_WRITE_LOCK = "CatalogWriteLock.attempt";

    private final Api hog = site.newUser();
    private final List<RawRequest> held = new ArrayList<>();

    @AfterEach
    void closeHeldRequests() {
        held.forEach(RawRequest::close);
        eventually(() -> assertThat(threadsIn("RequestFilter.doFilterInternal")).isZero());
    }

    private void hold(int count, Supplier<RawRequest> request) {
        for (int i = 0; i < count; i++) {
            held.add(request.get());
        }
    }

    private static void othersAreServed() {
        admin.get(Api.ME).ok();
        admin.exchange(admin.token(), "").ok();
        site.newUser().get("/catalogs").ok();
        site.anonymous().get(site.url() + "/actuator/health/liveness").ok();
        assertThat(site.anonymous().isReady()).isTrue();
    }

    private static double refusals() {
        return bean(MeterRegistry.class)
                .counter("keydesk.share.refusals", "resource", "threads")
                .count();
    }

    @Test
    void aCallerMayTakeEveryThreadUntilAnotherNeedsOne() {
        hog.get(Api.ME).ok();
        hold(SEATS, () -> RawRequest.send(hog, CREATE_CATALOG, "application/json", 11 << 20, "{"));
        eventually(() -> assertThat(threadsIn(RECEIVING_A_BODY)).isEqualTo(SEATS));
        double before = refusals();

        admin.get(Api.ME).ok();
        eventually(() -> assertThat(held).anyMatch(RawRequest::isAnswered));
        RawRequest evicted =
                held.stream().filter(RawRequest::isAnswered).findFirst().orElseThrow();
        assertThat(evicted.answer()).startsWith("HTTP/1.1 429").contains("Retry-After: 1", "RESOURCE_EXHAUSTED");

        hold(8, () -> RawRequest.send(hog, CREATE_CATALOG, "application/json", 100, "{"));
        eventually(() -> assertThat(threadsIn(RECEIVING_A_BODY)).isEqualTo(SEATS));
        Map.of(
                        "/catalogs",
                        "\"error_code\":\"RESOURCE_EXHAUSTED\"",
                        "/iceberg/v1/config",
                        "\"code\":429",
                        "/delta/v1/config",
                        "ResourceExhaustedException",
                        Api.ME,
                        "\"status\":\"429\"")
                .forEach((path, shape) -> {
                    Reply refused = hog.get(path).refused(429, "its share of the server's threads");
                    assertThat(refused.text()).contains(shape);
                    assertThat(refused.headers().firstValue("Retry-After")).isPresent();
                });
        assertThat(refusals()).isGreaterThan(before);
        othersAreServed();
        admin.post("/catalogs", "{\"name\":\"" + unique("c") + "\"}" + " ".repeat(2 << 20))
                .ok();
    }

    @ParameterizedTest
    @CsvSource({
        "POST /api/2.1/unity-catalog/catalogs, application/json",
        "POST /api/1.0/unity-control/auth/tokens, application/x-www-form-urlencoded",
        "POST /ui/sign-out, application/x-www-form-urlencoded",
        "GET /actuator/health/liveness, application/json",
        "OPTIONS *, application/json"
    })
    void stalledBodiesWithoutATokenStopNobody(String line, String type) {
        hold(MORE_THAN_ALL_THREADS, () -> RawRequest.send(site.anonymous(), line, type, 1000, "a"));
        // Until a request has stalled, the server cannot tell it from the admin's, which come from the same address.
        eventually(() -> assertThat(threadsIn("NioSocketWrapper.fillReadBuffer"))
                .isPositive()
                .isEqualTo(threadsIn("Http11Processor.service")));
        othersAreServed();
        assertThat(threadsIn("Http11Processor.service"))
                .as("they were served beside the stalled requests, not after those timed out")
                .isPositive();
    }

    @Test
    void aLoneCallerIsNotRefused() {
        assertThat(race(100, i -> hog.get("/catalogs"))).containsOnly(200);
    }

    @Test
    void aChangeWhoseClientHasGoneIsDropped() throws SQLException {
        List<String> names = List.of(unique("gone"), unique("gone"), unique("gone"));
        try (Connection otherReplica = lock("select * from clock")) {
            names.forEach(name -> held.add(RawRequest.json(admin, CREATE_CATALOG, "{\"name\":\"" + name + "\"}")));
            eventually(() -> assertThat(threadsIn(WAITING_FOR_THE_WRITE_LOCK)).isEqualTo(names.size()));
            held.forEach(RawRequest::close);
            eventually(() -> assertThat(threadsIn(WAITING_FOR_THE_WRITE_LOCK)).isLessThan(2));
            otherReplica.rollback();
        }
        admin.newSchema();
        names.forEach(name -> admin.get("/catalogs/" + name).expect(404));
    }

    @Test
    void aChangeThatWaitsForALockedRowLeavesTheWriteLockToOthers() throws SQLException {
        String table = admin.newSchema() + ".t";
        UUID id = UUID.fromString(id(admin.createTable(table)));
        CompletableFuture<Reply> drop;
        try (Connection commit = lock("select * from securable where id = ?", id)) {
            drop = CompletableFuture.supplyAsync(() -> admin.delete("/tables/" + table));
            eventually(() -> assertThat(threadsIn("AdmissionTicket.sleep")).isOne());
            admin.newSchema();
            assertThat(drop).isNotDone();
            commit.rollback();
        }
        drop.join().expect(200);
        admin.get("/tables/" + table).expect(404);
    }

    @Test
    void aFloodOfRefusalsLosesNoAuditRow() {
        String table = admin.newSchema() + ".t";
        String id = id(admin.createTable(table));
        Api other = site.newUser();
        race(16, i -> {
            for (int round = 0; round < 20; round++) {
                hog.get("/tables/" + table).expect(403);
            }
            return i == 0
                    ? other.vend(id, "READ").expect(403)
                    : admin.vend(id, "READ").expect(200);
        });
        String denials = "select count(*) from audit_event where principal = ? and outcome = 'DENIED'";
        eventually(() -> assertThat(sql().queryForObject(denials, Integer.class, hog.name()))
                .isEqualTo(320));
        eventually(() -> assertThat(sql().queryForObject(denials, Integer.class, other.name()))
                .isOne());
    }
}
