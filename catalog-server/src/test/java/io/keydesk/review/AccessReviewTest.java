package io.keydesk.review;

import static io.keydesk.rig.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.ServerTest;
import io.keydesk.rig.Api;
import io.keydesk.rig.Group;
import io.keydesk.rig.Reply;
import io.keydesk.rig.Site;
import io.keydesk.rig.Visitor;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The review's filters, and the dry run's gains and losses. AgreementTest compares the review with the policy. */
class AccessReviewTest extends ServerTest {
    private final String schema = admin.newSchema();
    private final String catalog = schema.replace(".taxi", "");
    private final String tag = Site.unique("pii");
    private final Api ana = site.newUser();
    private final Api ben = site.newUser();
    private final Group team = Group.create(admin, ana.id(), ben.id());
    private final String tripsId = id(admin.createTable(schema + ".trips"));

    @BeforeEach
    void tagAndGrant() {
        admin.createTable(schema + ".zones").ok();
        tag("trips");
        admin.letUse(schema, team.principal());
        admin.grant("schema", schema, team.principal(), "SELECT");
    }

    private void tag(String table) {
        admin.post(
                        Api.OWN + "/tag-changes",
                        json(
                                "changes",
                                List.of(json(
                                        "securable_type", "table", "securable", schema + "." + table, "tag", tag))))
                .ok();
    }

    private List<String> rows(Reply reply, String list) {
        return reply.ok()
                .required(list)
                .valueStream()
                .filter(row -> !row.required("principal").asString().equals(Site.ADMIN))
                .map(row -> (row.required("principal").asString() + " "
                                + row.required("securable").asString() + " "
                                + row.path("action").asString(""))
                        .replace(ana.name(), "ana")
                        .replace(ben.name(), "ben")
                        .replace(schema + ".", "")
                        .strip())
                .sorted()
                .toList();
    }

    private List<String> review(String query) {
        return rows(admin.get(Api.OWN + "/review?" + query), "access");
    }

    @Test
    void itFiltersByTagPrincipalAndUse() {
        String beforeUse = Instant.now().toString();
        ana.vend(tripsId, "READ").ok();
        assertThat(review("tag=" + tag)).containsExactly("ana trips", "ben trips");
        assertThat(review("within=" + catalog + "&principal=" + ben.name())).containsExactly("ben trips", "ben zones");
        assertThat(review("tag=" + tag + "&unused_for=90d")).containsExactly("ben trips");
        assertThat(review("tag=" + tag + "&unused_for=90d&as_of=" + beforeUse))
                .containsExactly("ana trips", "ben trips");
        assertThat(review("tag=" + tag + "&unused_for=90d&as_of=" + Instant.now()))
                .containsExactly("ben trips");
        JsonNode row = admin.get(Api.OWN + "/review?tag=" + tag + "&principal=" + ana.name())
                .ok()
                .at("/access/0");
        assertThat(Instant.parse(row.required("last_used").asString()))
                .isAfter(Instant.parse(beforeUse).minusMillis(1));
        assertThat(row.required("via").toString()).contains(team.principal().name(), "SELECT");
    }

    @Test
    void itShowsWhatChangedSinceTheLastReview() {
        String last = Instant.now().toString();
        assertThat(review("tag=" + tag + "&changed_since=" + last)).isEmpty();
        admin.grant("table", schema + ".trips", ben, "MODIFY");
        assertThat(review("tag=" + tag + "&changed_since=" + last)).containsExactly("ben trips");
        tag("zones");
        assertThat(review("tag=" + tag + "&changed_since=" + last))
                .containsExactly("ana zones", "ben trips", "ben zones");
    }

    @Test
    void pagesAndCsvHoldTheSameRowsAndKeepTextAsText() {
        admin.createTable(schema + ".=1+1").ok();
        admin.createIn("/volumes", schema + ".trips", "volume_type", "MANAGED").ok();
        String path = Api.OWN + "/review?within=" + catalog;
        List<String> whole = admin.get(path).each("access", "securable");
        assertThat(pages(admin, path + "&max_results=2", "access", "securable"))
                .isEqualTo(whole)
                .hasSize(10);
        assertThat(admin.send("GET", path, null, "Accept", "text/csv").text().lines())
                .hasSize(11)
                .first()
                .isEqualTo("principal,principal_type,securable_type,securable,actions,via,last_used,restricted_by");
        admin.post(
                        Api.OWN + "/tag-changes",
                        json(
                                "changes",
                                List.of(json(
                                        "securable_type",
                                        "schema",
                                        "securable",
                                        schema,
                                        "tag",
                                        tag,
                                        "value",
                                        "=cmd()"))))
                .ok();
        assertThat(admin.send("GET", Api.OWN + "/tagged?tag=" + tag, null, "Accept", "text/csv")
                        .text())
                .contains(",'=cmd(),");
    }

    @Test
    void anAuditorUsesEveryReportAndCanDoNothingElse() {
        Api auditor = site.newUser();
        admin.grant("metastore", "metastore", auditor, "READ AUDIT");
        assertThat(rows(auditor.get(Api.OWN + "/review?tag=" + tag), "access"))
                .containsExactly("ana trips", "ben trips");
        assertThat(auditor.get(Api.OWN + "/tagged?tag=" + tag).each("items", "securable"))
                .containsExactly(schema + ".trips");
        Stream.of("/keys", "/keys?securable=" + schema, "/changes", "/access-requests")
                .forEach(report -> auditor.get(Api.OWN + report).ok());
        assertThat(rows(dryRun(auditor, change("schema", schema, team.principal(), "remove", "SELECT")), "losses"))
                .hasSize(4);
        long before = epoch();
        auditor.vend(tripsId, "READ").expect(403);
        auditor.delete("/entity-tag-assignments/tables/" + schema + ".trips/tags/" + tag)
                .expect(403);
        auditor.post(Api.OWN + "/principals/" + ana.name() + "/contain", json("reason", "x"))
                .expect(403);
        auditor.post(Api.OWN + "/principals/" + ana.name() + "/hand-over", json("to", auditor.name()))
                .expect(403);
        assertThat(epoch()).isEqualTo(before);
    }

    @Test
    void aManagerReviewsOnlyWhatItManagesAndAMistakeIsNoEmptyReport() {
        admin.grant("schema", schema, ana, "MANAGE");
        assertThat(rows(ana.get(Api.OWN + "/review?tag=" + tag + "&within=" + schema), "access"))
                .containsExactly("ana trips", "ben trips");
        ana.get(Api.OWN + "/review?tag=" + tag).refused(403, "READ AUDIT");
        ben.get(Api.OWN + "/review?within=" + schema).expect(403);
        admin.get(Api.OWN + "/review?tag=" + tag + "x").refused(404, "Nothing has ever had");
        admin.get(Api.OWN + "/review?within=" + schema + "x").expect(404);
        admin.get(Api.OWN + "/review?within=" + schema + "&unused_for=soon").refused(400, "unused_for");
    }

    private static Map<String, Object> change(
            String type, String object, Api principal, String verb, String privilege) {
        return json(
                "securable_type", type, "securable", object, "principal", principal.name(), verb, List.of(privilege));
    }

    private static Reply dryRun(Api caller, Object... changes) {
        return caller.post(Api.OWN + "/grant-changes", json("dry_run", true, "changes", List.of(changes)));
    }

    @Test
    void aDryRunNamesWhoGainsAndWhoLoses() {
        admin.grant("table", schema + ".zones", ana, "SELECT");
        Reply tried = dryRun(
                admin,
                change("schema", schema, team.principal(), "remove", "SELECT"),
                change("table", schema + ".trips", ben, "add", "ALL PRIVILEGES"));
        assertThat(rows(tried, "gains")).containsExactly("ben trips WRITE");
        assertThat(rows(tried, "losses")).containsExactly("ana trips READ", "ben zones READ");
        assertThat(rows(dryRun(admin, change("catalog", catalog, team.principal(), "remove", "USE CATALOG")), "losses"))
                .hasSize(4);
        assertThat(review("within=" + catalog)).hasSize(4);

        String question = "/ui/revoke?type=schema&name=" + schema + "&privilege=SELECT&principal="
                + team.principal().name();
        assertThat(Visitor.signIn(site, site, Site.ADMIN).get(question).text())
                .contains(ben.name() + ": read table " + schema + ".zones")
                .doesNotContain(ana.name() + ": read table " + schema + ".zones");
    }
}
