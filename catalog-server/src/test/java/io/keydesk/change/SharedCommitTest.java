package io.keydesk.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.keydesk.ServerTest;
import io.keydesk.rig.Api;
import io.keydesk.rig.Reply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import tools.jackson.databind.JsonNode;

/** Checks that changes which share a transaction end as they would have one after another. */
class SharedCommitTest extends ServerTest {
    private final String schema = admin.newSchema();

    /** Holds the write lock until all requests are waiting for it, in this order, and returns their answers. */
    private static <R> List<R> queuedTogether(List<Supplier<R>> requests) {
        List<CompletableFuture<R>> answers = new ArrayList<>();
        bean(UnitsOfWork.class).underWriteLock(Actor.server("test"), work -> {
            for (Supplier<R> request : requests) {
                answers.add(CompletableFuture.supplyAsync(request, task -> new Thread(task).start()));
                eventually(() -> assertThat(waitingChanges()).isEqualTo(answers.size()));
            }
            return true;
        });
        return answers.stream().map(CompletableFuture::join).toList();
    }

    private static long waitingChanges() {
        return Thread.getAllStackTraces().values().stream()
                .filter(stack -> Arrays.stream(stack)
                                .anyMatch(frame -> frame.getMethodName().equals("runSharing"))
                        && Arrays.stream(stack)
                                .anyMatch(frame -> frame.getMethodName().equals("parkInQueue")))
                .count();
    }

    private Supplier<Reply> change(Api caller, String table, Api holder, String how, String privilege) {
        return () -> caller.change("table", schema + "." + table, holder, how, List.of(privilege));
    }

    @Test
    void changesThatWaitTogetherShareCommitsAndKeepTheirOwnTimesAndAuditRows() {
        admin.createTable(schema + ".t").ok();
        List<Api> users = List.of(site.newUser(), site.newUser(), site.newUser(), site.newUser());
        boolean shared = false;
        // A cold server can take so long over one change that it commits that alone.
        for (int round = 0; round < 20 && !shared; round++) {
            long before = epoch();
            List<Reply> answers =
                    queuedTogether(users.stream().map(this::grantFromOwnClient).toList());
            shared = epoch() - before < 1 + users.size();

            JsonNode events = admin.get(
                            Api.OWN + "/audit?action=CHANGE_GRANTS&max_results=4&securable=" + schema + ".t")
                    .ok()
                    .required("events");
            assertThat(events.findValuesAsString("time")).hasSize(4).doesNotHaveDuplicates();
            for (int i = 0; i < users.size(); i++) {
                String user = users.get(i).name();
                String requestId =
                        answers.get(i).headers().firstValue("X-Request-Id").orElseThrow();
                assertThat(answers.get(i).ok().toString()).contains(user, "SELECT");
                assertThat(events)
                        .filteredOn(event -> event.path("request_id").asString().equals(requestId))
                        .singleElement()
                        .satisfies(event ->
                                assertThat(event.path("user_agent").asString()).isEqualTo("client of " + user));
            }
        }
        assertThat(shared).isTrue();
    }

    private Supplier<Reply> grantFromOwnClient(Api user) {
        Object body = Api.json("changes", List.of(Api.json("principal", user.name(), "add", List.of("SELECT"))));
        return () -> admin.send(
                "PATCH", "/permissions/table/" + schema + ".t", body, "User-Agent", "client of " + user.name());
    }

    @Test
    void afterAnErrorThatFollowsTheCommitNoChangeRunsAgain() {
        AtomicInteger runs = new AtomicInteger();
        Supplier<Object> change =
                () -> catchThrowable(() -> bean(CatalogWriteLock.class).runSharing(now -> {
                    TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                        @Override
                        public void afterCommit() {
                            throw new OutOfMemoryError("for the test");
                        }
                    });
                    return runs.incrementAndGet();
                }));

        assertThat(queuedTogether(List.of(change, change, change))).doesNotContainNull();
        assertThat(runs).hasValue(3);
    }

    @Test
    void aChangeSeesTheGrantBeforeIt() {
        admin.createTable(schema + ".t").ok();
        Api user = site.newUser();
        admin.letUse(schema, user);
        for (int round = 0; round < 3; round++) {
            List<Reply> answers = queuedTogether(List.of(
                    change(admin, "t", user, "add", "SELECT"),
                    change(admin, "t", user, "add", "SELECT"),
                    change(admin, "t", user, "remove", "SELECT")));

            answers.forEach(Reply::ok);
            user.get("/tables/" + schema + ".t").refused(403, "SELECT");
        }
        assertThat(admin.get(Api.OWN + "/grants?include_ended=true&privilege=SELECT&securable=" + schema + ".t")
                        .each("grants", "privilege"))
                .hasSize(3);
    }

    @Test
    void aChangeIsRefusedAfterARevokeInTheSameTransaction() {
        admin.createTable(schema + ".t").ok();
        Api manager = site.newUser();
        Api friend = site.newUser();
        admin.letUse(schema, manager);
        admin.letUse(schema, friend);
        // A first sign-in takes the write lock by itself.
        manager.get("/schemas/" + schema).ok();
        int refusals = 0;
        for (int round = 0; round < 3; round++) {
            admin.grant("table", schema + ".t", manager, "MANAGE");

            List<Reply> answers = queuedTogether(List.of(
                    change(admin, "t", manager, "remove", "MANAGE"), change(manager, "t", friend, "add", "SELECT")));

            answers.get(0).ok();
            // After a rollback either may come first, and then the grant was made while it was allowed.
            assertThat(admin.get(Api.OWN + "/audit?action=CHANGE_GRANTS&outcome=ALLOWED&max_results=1&securable="
                                    + schema + ".t")
                            .each("events", "principal"))
                    .containsExactly(admin.name());
            assertThat(friend.get("/tables/" + schema + ".t").status())
                    .isEqualTo(answers.get(1).status());
            admin.revoke("table", schema + ".t", friend, "SELECT");
            refusals += answers.get(1).status() == 403 ? 1 : 0;
        }
        // Denials are written in order, so this one shows that the earlier ones are stored.
        manager.change("schema", schema, friend, "add", List.of("SELECT")).expect(403);
        String denials = Api.OWN + "/audit?outcome=DENIED&principal=" + manager.name();
        eventually(
                () -> assertThat(admin.get(denials).each("events", "securable")).contains(schema));
        assertThat(admin.get(denials).each("events", "securable")).hasSize(refusals + 1);
    }

    @Test
    void oneFailureFailsNobodyElse() {
        String folder = "file:///lake/" + schema;
        List<Reply> answers = queuedTogether(List.of(
                () -> admin.createTable(schema + ".a", "storage_location", folder + "/a"),
                () -> admin.createTable(schema + ".b", "storage_location", folder + "/b"),
                () -> admin.createTable(schema + ".A", "storage_location", folder + "/other"),
                () -> admin.createTable(schema + ".c", "storage_location", folder + "/b/inside"),
                () -> admin.createTable(schema + ".d", "storage_location", folder + "/d")));

        List<Boolean> created =
                answers.stream().map(answer -> answer.status() == 200).toList();
        assertThat(answers).allMatch(answer -> answer.status() < 500);
        assertThat(List.of(created.get(0), created.get(2))).containsExactlyInAnyOrder(true, false);
        assertThat(List.of(created.get(1), created.get(3))).containsExactlyInAnyOrder(true, false);
        assertThat(created.get(4)).isTrue();
        assertThat(admin.get(Api.OWN + "/audit?action=CREATE_TABLE&within=" + schema)
                        .each("events", "securable"))
                .hasSize(3);
    }
}
