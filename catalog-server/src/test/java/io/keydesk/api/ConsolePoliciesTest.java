package io.keydesk.api;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.FakeSts;
import io.keydesk.ServerTest;
import io.keydesk.rig.Api;
import io.keydesk.rig.DeltaTable;
import io.keydesk.rig.HandWrittenDelta;
import io.keydesk.rig.Lake;
import io.keydesk.rig.Policies;
import io.keydesk.rig.Reply;
import io.keydesk.rig.Scan;
import io.keydesk.rig.Scratch;
import io.keydesk.rig.Site;
import io.keydesk.rig.Visitor;
import io.keydesk.rig.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.springframework.web.util.HtmlUtils;
import tools.jackson.databind.JsonNode;

/** Tests the console's pages of policies, and what its other pages show someone who is restricted. */
class ConsolePoliciesTest extends ServerTest {
    private static final String MARKER = "hidden-marker";
    private static final String SET = "/ui/policies/set";
    private static final Visitor ADMINS = Visitor.signIn(site, site, Site.ADMIN);

    private final String schema =
            admin.newSchema("storage_root", Scratch.folder("root").toString());
    private final String table = schema + ".staff";
    private final String tableId = id(admin.createTable(
            table,
            "columns",
            List.of(Api.column("id", "int"), Api.column("region", "string")),
            "properties",
            Api.json("max", MARKER)));
    private final String object = "type=table&name=" + table;
    private final Policies policies = new Policies(admin);
    private final Api reader = site.newUser();

    private static String page(Visitor visitor, String path) {
        return HtmlUtils.htmlUnescape(visitor.get(path).expect(200).text());
    }

    /** Sends a form of a page, with the hidden fields that the page gave it, and returns the page that follows. */
    private static String send(Visitor visitor, String page, String fields) {
        String html = visitor.get(page).expect(200).text();
        String hidden = Pattern.compile("<input type=\"hidden\" name=\"(\\w+)\" value=\"([^\"]*)\"")
                .matcher(html.substring(html.indexOf("<main")))
                .results()
                .map(field -> field.group(1) + "=" + Api.encode(HtmlUtils.htmlUnescape(field.group(2))))
                .collect(joining("&"));
        return page(
                visitor,
                Visitor.location(visitor.post(page.replaceFirst("\\?.*", ""), fields + "&" + hidden)
                        .expect(303)));
    }

    private static Visitor signIn(Api user) {
        return Visitor.signIn(site, site, user.name());
    }

    @Test
    void aPolicyIsSetEditedAndDeletedAndStaysInTheHistory() {
        policies.set(schema, "above", "mask", "NULL", "column_tag", "pii", "comment", "<i>text</i>")
                .ok();
        String edit = SET + "?" + object + "&policy=eu";

        assertThat(send(
                        ADMINS,
                        SET + "?" + object,
                        "policy=eu&mask=HASH&columns=id%0D%0Aregion&except=" + Api.encode(admin.name()) + "&row_filter="
                                + Api.encode("region in ('EU')")))
                .contains(
                        "notice good",
                        "Set the policy eu.",
                        "region IN ('EU')",
                        "id, region",
                        "above",
                        "schema " + schema);
        assertThat(ADMINS.get("/ui/policies?" + object).text())
                .contains("&lt;i&gt;text")
                .doesNotContain("<i>");
        assertThat(page(ADMINS, edit))
                .contains(
                        "region IN ('EU')</textarea>",
                        "id\nregion</textarea>",
                        "account users</textarea>",
                        "value=\"HASH\" selected");
        assertThat(send(ADMINS, SET + "?" + object, "policy=EU&row_filter=true"))
                .contains("id=\"policy-error\"", "stands here already");
        assertThat(send(ADMINS, edit, "version=0&row_filter=true")).contains("changed or deleted since");
        assertThat(send(ADMINS, edit, "to=account+users&row_filter=id+>+7"))
                .contains("id > 7")
                .doesNotContain("('EU')");

        String delete = "/ui/policies/delete?" + object + "&policy=eu";
        assertThat(send(ADMINS, delete, "")).contains("Delete the policy eu?");
        assertThat(send(ADMINS, delete, "version=0&confirmed=true")).contains("changed or deleted since");
        assertThat(send(ADMINS, delete, "confirmed=true")).contains("Deleted the policy eu.");
        assertThat(admin.get(Policies.path(table)).each("policies", "name")).containsExactly("above");
        assertThat(page(ADMINS, "/ui/policies?history=true&" + object)).contains("('EU')", "id > 7", "ended ");
    }

    @Test
    void aRefusalStandsBesideItsFieldAndTheInputIsKept() {
        String valid = "&policy=p&row_filter=id+>+0&comment=typed";
        List<Map.Entry<String, String>> wrong = List.of(
                Map.entry("policy", "policy=a.b"),
                Map.entry("to", "to=nobody"),
                Map.entry("except", "except=nobody"),
                Map.entry("table_tag", "table_tag=a/b"),
                Map.entry("row_filter", "row_filter="),
                Map.entry("row_filter", "row_filter=country+is+null"),
                Map.entry("mask", "columns=id"),
                Map.entry("columns", "mask=NULL"),
                Map.entry("columns", "mask=YEAR&columns=id"),
                Map.entry("column_tag", "mask=NULL&column_tag=a/b"));
        for (Map.Entry<String, String> input : wrong) {
            assertThat(send(ADMINS, SET + "?" + object, input.getValue() + valid))
                    .as(input.getValue())
                    .contains("id=\"" + input.getKey() + "-error\"", "typed</textarea>");
        }
        admin.createIn("/tables", schema + ".v", "table_type", "VIEW", "view_definition", "select 1")
                .ok();
        assertThat(send(ADMINS, SET + "?name=" + schema + ".v", valid)).contains("notice bad", "A view has no files");
        assertThat(admin.get(Policies.path(table)).each("policies", "name")).isEmpty();
    }

    @Test
    void aNewPolicyNamesTheKeysThatAreStillOut() {
        String inCloud = schema + ".cloud";
        String id = id(
                admin.createTable(inCloud, "storage_location", "s3://cloud/" + admin.newZone(FakeSts.BUCKET) + "/t"));
        admin.letRead(inCloud, reader);
        reader.vend(id, "READ").ok();

        assertThat(send(ADMINS, SET + "?type=schema&name=" + schema, "policy=p&row_filter=id+>+0"))
                .contains("notice note", "still hold 1 key", reader.name() + " can read " + inCloud);
    }

    @Test
    void anAuditorSeesCopiesAndFoldersAndAManagerDeletesAndReleasesThem() {
        Api auditor = site.newUser();
        admin.grant("metastore", "m", auditor, "READ AUDIT");
        Visitor auditors = signIn(auditor);
        admin.createTable(schema + ".gone").ok();
        policies.set(schema, "p", "row_filter", "id > 0").ok();
        admin.delete("/tables/" + schema + ".gone").expect(200);
        admin.vend(tableId, "READ").expect(503);
        String delete = "/ui/policies/delete-copy?name=" + table + "&id="
                + policies.copies(table).get(0).required("id").asString();
        String release = "/ui/policies/release?id="
                + policies.restrictedFolderOf(schema + ".gone").orElseThrow();

        assertThat(page(auditors, "/ui/policies?" + object))
                .contains("id > 0", "waiting")
                .doesNotContain("/ui/policies/");
        assertThat(page(auditors, "/ui/all-policies?within=" + schema))
                .contains("id > 0")
                .doesNotContain("/ui/policies/");
        assertThat(page(auditors, "/ui/all-policies?list=folders"))
                .contains(schema + ".gone")
                .doesNotContain(release);
        assertThat(send(auditors, release, "confirmed=true")).contains("notice bad");
        auditors.get(delete).expect(403);

        assertThat(page(ADMINS, "/ui/all-policies?list=copies&within=" + schema))
                .contains(delete);
        assertThat(page(ADMINS, "/ui/all-policies?list=folders")).contains(release);
        assertThat(send(ADMINS, delete, "confirmed=true"))
                .contains("no longer served")
                .doesNotContain("waiting");
        assertThat(send(ADMINS, release, "confirmed=true")).contains("Released ");
        assertThat(policies.restrictedFolderOf(schema + ".gone")).isEmpty();
    }

    @Test
    void theReportsSayWhoIsRestrictedByWhat() {
        admin.letRead(table, reader);
        admin.grant("table", table, reader, "MODIFY");
        policies.set(schema, "eu_only", "row_filter", "id > 0", "to", List.of(reader.name()))
                .ok();
        String named = "eu_only</a> on schema " + schema;
        String access = "/ui/access?" + object;

        for (String report : List.of(access, "/ui/who?" + object, "/ui/review?within=" + table)) {
            assertThat(page(ADMINS, report)).as(report).containsOnlyOnce(named);
        }
        assertThat(page(ADMINS, "/ui/review?within=" + table)).contains("privilege=BUILD+FILTERED+COPIES");
        assertThat(page(ADMINS, access + "&action=write&why=" + reader.name()))
                .contains("cannot write this", "A policy refuses", named);
        assertThat(page(signIn(reader), access + "&action=write"))
                .contains("A policy refuses", named)
                .doesNotContain("Only its owners");
    }

    @Test
    void theWorkersPrivilegeIsOfferedForServicesAlone() {
        String access = "/ui/access?type=metastore";
        assertThat(page(ADMINS, access))
                .containsSubsequence("READ AUDIT", "Only for services", "BUILD FILTERED COPIES");
        assertThat(page(ADMINS, "/ui/access?" + object)).doesNotContain("Only for services");

        Reply refused = ADMINS.submit(
                "/ui/grant",
                "type=metastore&privilege=BUILD+FILTERED+COPIES&principal=" + reader.name() + "&_back="
                        + Api.encode(access));
        assertThat(page(ADMINS, Visitor.location(refused))).contains("id=\"principal-error\"", "only to a service");
    }

    @Test
    void noPageShowsARestrictedReaderOrOwnerWhatTheTablesThemselvesHold() {
        Warehouse iceberg = Warehouse.of(admin, schema);
        iceberg.create("iceberg", "properties", Api.json("max", MARKER)).ok();
        DeltaTable delta = DeltaTable.stage(admin, schema + ".delta");
        HandWrittenDelta log = new HandWrittenDelta(new Lake(delta.location(), null), delta.location());
        log.startManaged(admin, delta, DeltaTable.field("id", "long"));
        log.commit(
                admin,
                delta,
                1,
                log.write("there.parquet", "there.parquet"),
                HandWrittenDelta.add(MARKER + ".parquet"));
        String pointer = iceberg.pointer("iceberg").replaceFirst(".*/", "");
        String scan = Scan.of(admin, schema).path().replaceFirst(".*/", "");
        List<String> tables = List.of(table, schema + ".iceberg", delta.fullName());
        Api owner = site.newUser();
        admin.patch("/catalogs/" + iceberg.catalog(), Api.json("owner", owner.name()))
                .ok();
        admin.letUse(schema, owner);
        admin.grant("schema", schema, owner, "CREATE TABLE");
        tables.forEach(name -> admin.letRead(name, reader));
        admin.patch("/tables/" + table, Api.json("owner", owner.name())).ok();
        policies.set(schema, "eu_only", "row_filter", "id <> 424242", "except", List.of(admin.name()))
                .ok();

        assertThat(page(ADMINS, "/ui/explore?" + object)).contains(MARKER).doesNotContain("filtered copy");
        assertThat(page(ADMINS, "/ui/explore?name=" + schema + ".iceberg")).contains(MARKER, pointer);
        assertThat(page(ADMINS, "/ui/health?name=" + delta.fullName())).contains(MARKER);
        assertThat(page(ADMINS, "/ui/reconcile?id=" + scan)).contains(MARKER);

        Visitor readers = signIn(reader);
        Visitor owners = signIn(owner);
        List<String> queries = new ArrayList<>(List.of("type=schema&name=" + schema + "&q=staff&within=" + schema
                + "&remedy=fix-metadata&remedy=drop-catalog&id=" + scan));
        tables.forEach(name -> queries.add("name=" + name + "&securable=" + name));
        for (String route : ConsoleTest.routes().stream()
                .filter(route -> route.startsWith("GET"))
                .toList()) {
            for (String query : queries) {
                String path = route.replace("GET ", "") + "?" + query;
                Reply forReader = readers.get(path);
                Reply forOwner = owners.get(path);
                assertThat(List.of(forReader.status(), forOwner.status()))
                        .as(path)
                        .allMatch(status -> status < 500);
                assertThat(forReader.text() + forOwner.text())
                        .as(path)
                        .doesNotContain(MARKER, pointer, "_staged_commits");
                assertThat(forReader.text()).as(path).doesNotContain("&lt;&gt; 424242", "<> 424242");
            }
        }
        assertThat(page(owners, "/ui/reconcile?id=" + scan)).contains("MISSING_FILES");
        for (Visitor visitor : List.of(readers, owners)) {
            assertThat(page(visitor, "/ui/explore?" + object))
                    .contains("filtered copy", "eu_only</a>", "/filtered/" + tableId);
            assertThat(page(visitor, "/ui/health?name=" + delta.fullName()))
                    .contains("MISSING_FILES")
                    .doesNotContain("data-version");
        }

        assertThat(page(owners, "/ui/edit?" + object))
                .contains("Save the comment")
                .doesNotContain("/ui/edit/property");
        owners.submit("/ui/edit/property", object + "&key=k&value=v").expect(403);
        owners.submit("/ui/edit/comment", object + "&comment=new").expect(303);
        owners.submit("/ui/edit/name", object + "&new_name=renamed").expect(303);
        JsonNode after = admin.get("/tables/" + schema + ".renamed").ok();
        assertThat(after.required("comment").asString()).isEqualTo("new");
        assertThat(after.required("properties").toString()).isEqualTo("{\"max\":\"" + MARKER + "\"}");
    }
}
