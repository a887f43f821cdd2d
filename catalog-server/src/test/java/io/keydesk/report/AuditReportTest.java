package io.keydesk.report;

import static io.keydesk.rig.Api.json;
import static io.keydesk.rig.Site.unique;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.linesOf;

import io.keydesk.ServerTest;
import io.keydesk.rig.Api;
import io.keydesk.rig.Group;
import io.keydesk.rig.Reply;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class AuditReportTest extends ServerTest {
    private static final String AUDIT = Api.OWN + "/audit?";

    private final String schema = admin.newSchema();
    private final String table = schema + ".t";
    private final String tableId = id(admin.createTable(table, "storage_location", "s3://cloud/" + unique("t")));
    private final Api user = site.newUser();

    private static List<CSVRecord> csv(String path) throws IOException {
        Reply reply = admin.send("GET", path, null, "Accept", "application/json;q=0.5, text/csv")
                .expect(200);
        assertThat(reply.headers().firstValue("Content-Type")).contains("text/csv;charset=UTF-8");
        return CSVParser.parse(
                        reply.text(), CSVFormat.RFC4180.builder().setHeader().get())
                .getRecords();
    }

    @Test
    void aKeyIdLeadsToItsHolderAndProbesCanBeLeftOut() {
        admin.letRead(table, user);
        user.get(Api.ME).ok();
        Instant before = Instant.now();
        user.vend(tableId, "READ_WRITE").expect(403);
        user.delete("/tables/" + table).expect(403);
        String key = user.vend(tableId, "READ")
                .ok()
                .at("/aws_temp_credentials/access_key_id")
                .asString();

        assertThat(admin.get(AUDIT + "access_key_id=" + key).each("events", "principal"))
                .containsExactly(user.name());
        String mine = AUDIT + "from=" + before + "&principal=" + user.name().toUpperCase(Locale.ROOT);
        assertThat(pages(admin, mine + "&max_results=1", "events", "action"))
                .containsExactly("VEND_READ", "DROP", "VEND_READ_WRITE");
        assertThat(admin.get(mine + "&outcome=denied&probe=false").each("events", "action"))
                .containsExactly("DROP");
        assertThat(admin.get(mine + "&action=vend%20read").each("events", "securable"))
                .containsExactly(table);
        assertThat(admin.get(mine + "&to=" + before).each("events", "action")).isEmpty();
        assertThat(sql().queryForList(
                                "select action from audit_events where probe and principal = ?",
                                String.class,
                                user.name()))
                .containsExactly("VEND_READ_WRITE");
        for (String bad : List.of(
                "action=READ",
                "outcome=maybe",
                "from=yesterday",
                "probe=2",
                "access_key_id=a%00b",
                "securable=a.b.c.d",
                "page_token=x")) {
            admin.get(AUDIT + bad).expect(400);
        }
    }

    @Test
    void aNameFindsWhatIsCalledSoNowAndWhatWasThen() {
        admin.patch("/tables/" + table, json("new_name", "u")).ok();
        admin.vend(tableId, "READ").ok();
        user.get("/tables/" + table).expect(403);
        assertThat(admin.get(AUDIT + "securable=" + schema + ".U").each("events", "action"))
                .containsExactly("VEND_READ", "RENAME_TABLE", "CREATE_TABLE");
        eventually(() -> assertThat(admin.get(AUDIT + "securable=" + table).each("events", "action"))
                .containsExactly("GET", "RENAME_TABLE", "CREATE_TABLE"));
    }

    @Test
    void ownEventsTellNoMoreThanTheRefusalDidAndManagersSeeTheirObjects() {
        user.vend(tableId, "READ").expect(403);
        eventually(() ->
                assertThat(user.get(AUDIT).each("events", "action")).containsExactly("VEND_READ", "BIND_IDENTITY"));
        assertThat(user.get(AUDIT).text()).doesNotContain(schema);
        assertThat(user.get(AUDIT + "securable=" + table).each("events", "action"))
                .isEmpty();

        Api manager = site.newUser();
        admin.grant(
                "catalog",
                schema.replace(".taxi", ""),
                Group.create(admin, manager.id()).principal(),
                "MANAGE");
        assertThat(manager.get(AUDIT + "principal=" + user.name()).each("events", "securable"))
                .containsExactly(table);

        admin.scim(
                        Api.USERS + "/" + user.id(),
                        "op",
                        "replace",
                        "path",
                        "emails",
                        "value",
                        List.of(json("value", "new" + user.name())))
                .ok();
        admin.post(
                        Api.OWN + "/service-principals",
                        json(
                                "name",
                                user.name(),
                                "subject",
                                tableId,
                                "issuer",
                                site.identity().url()))
                .ok();
        Api successor = new Api(
                site.url(),
                site.identity()
                        .tokens()
                        .accessToken(site.identity().tokens().claims("x").subject(tableId)),
                "");
        assertThat(successor.get(AUDIT).each("events", "action")).isEmpty();
        assertThat(admin.get(AUDIT + "principal=new" + user.name()).each("events", "principal"))
                .containsExactly(user.name(), user.name());
    }

    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1", "-1", "@SUM(A1)", "\t1", " =\"a\",\nb", "\uFF1D1"})
    void aSpreadsheetRunsNoCell(String reason) throws IOException {
        admin.change("table", table, user, "add", List.of("SELECT"), "reason", reason)
                .ok();
        assertThat(csv(Api.OWN + "/grants?principal=" + user.name()))
                .singleElement()
                .matches(row -> row.get("reason").equals("'" + reason)
                        && row.get("revoked_at").isEmpty());
    }

    @Test
    void everyReportComesAsCsvWithTheFieldsOfItsJson() throws IOException {
        Map<String, String> lists = Map.of(
                "events",
                AUDIT + "securable=" + table,
                "grants",
                Api.OWN + "/grants?securable=" + table,
                "principals",
                Api.OWN + "/access/table/" + table,
                "securables",
                Api.OWN + "/principals/" + user.name() + "/access");
        admin.letRead(table, user);
        for (Map.Entry<String, String> list : lists.entrySet()) {
            JsonNode items = admin.get(list.getValue()).ok().required(list.getKey());
            assertThat(csv(list.getValue()))
                    .hasSize(items.size())
                    .first()
                    .satisfies(row -> assertThat(row.toMap().keySet())
                            .containsExactlyElementsOf(items.get(0)
                                    .asObject()
                                    .without(List.of("id", "client_address", "user_agent", "restricted_by"))
                                    .propertyNames()));
        }
        assertThat(csv(Api.OWN + "/access/table/" + table + "/explain"))
                .singleElement()
                .matches(row -> row.get("allowed").equals("true"));
        admin.send("GET", AUDIT + "from=x", null, "Accept", "text/csv").refused(400, "from");
    }

    @Test
    void storedEventsAndNoOthersGoOutAsJsonLines() {
        admin.change("table", table, user, "add", List.of("SELECT"), "reason", "line\nbreak\u2028")
                .ok();
        admin.patch(
                        "/permissions/table/" + table,
                        json(
                                "changes",
                                List.of(
                                        json("principal", user.name(), "add", List.of("MODIFY")),
                                        json("principal", "nobody", "add", List.of("MODIFY")))))
                .expect(404);
        user.delete("/tables/" + table).expect(403);
        admin.vend(tableId, "READ").ok();
        eventually(() -> assertThat(linesOf(AUDIT_LOG, UTF_8).stream()
                        .filter(line -> line.contains("\"" + table + "\""))
                        .map(JsonMapper.shared()::readTree))
                .hasSize(4)
                .containsExactlyInAnyOrderElementsOf(admin.get(AUDIT + "securable=" + table)
                        .ok()
                        .required("events")
                        .valueStream()
                        .<JsonNode>map(event -> event.asObject().without("id"))
                        .toList()));
    }
}
