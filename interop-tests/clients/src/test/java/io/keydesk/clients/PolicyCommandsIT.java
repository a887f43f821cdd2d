package io.keydesk.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Api;
import io.keydesk.rig.Cli;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Policies;
import io.keydesk.rig.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** These tests manage row filters and column masks with the command line and the grants file, against the real server. */
class PolicyCommandsIT {
    private final Installation.Workshop shop = Installation.Workshop.open();
    private final Api admin = Installation.site().admin();
    private final Api analyst = Installation.site().newUser();
    private final Cli cli = Cli.as(admin);
    private final String catalog = shop.catalog();
    private final String table = shop.schema() + ".t";
    private String tableId = "";

    @BeforeEach
    void createTable() {
        tableId = admin.createTable(table, "storage_location", shop.folder("t"))
                .ok()
                .required("table_id")
                .asString();
        admin.letRead(table, analyst);
    }

    private String save(String text) {
        return cli.file("grants.yaml", text);
    }

    private void restrictAnalyst() {
        cli.ok("policies", "set", table, "few", "--row-filter", "id > 0", "--to", analyst.name());
    }

    @Test
    void aPolicyIsTriedSetShownAndDeleted() {
        String key = analyst.vend(tableId, "READ")
                .ok()
                .at("/aws_temp_credentials/access_key_id")
                .asString();
        assertThat(cli.ok("policies", "set", table, "few", "--row-filter", "id>0", "--dry-run"))
                .isEqualTo("Would set policy few on table " + table + ", for account users: rows where id > 0.\n");
        assertThat(cli.json("policies", "list", table)).isEmpty();
        assertThat(cli.fails(1, "policies", "set", table, "few", "--row-filter", "none = 1"))
                .contains("none", "does not have");

        assertThat(cli.run("policies", "set", table, "few", "--row-filter", "id > 0")
                        .expect(0)
                        .err())
                .contains(
                        "cannot call back keys",
                        analyst.name() + " can read " + table + " with the key " + key + " until 20");
        assertThat(cli.ok("policies", "set", table, "few", "--row-filter", "ID>1", "--comment", "a\033[2Jb"))
                .startsWith("Set policy few");
        assertThat(cli.ok("policies", "show", table, "few")).contains("> 1", "a\\u001b[2Jb");
        cli.ok("policies", "set", catalog, "hide", "--mask", "null", "--column-tag", "pii", "--except", admin.name());
        assertThat(cli.ok("policies", "list", "--within", catalog))
                .contains("few", "account users except " + admin.name(), "mask NULL on columns tagged pii");
        assertThat(Cli.as(analyst).fails(1, "policies", "delete", table, "few", "--yes"))
                .contains(analyst.name());
        assertThat(cli.run("policies", "delete", table, "few").expect(1).err()).contains("Nothing was changed");
        cli.ok("policies", "delete", table, "few", "--yes");
        assertThat(cli.json("policies", "list", table).findValuesAsString("name"))
                .containsExactly("hide");
        assertThat(cli.ok("policies", "list", table, "--include-ended")).contains("ENDED AT", "rows where id > 0");
    }

    @Test
    void reportsNameThePolicyThatRestricts() {
        String policy = "policy few on table " + table;
        assertThat(cli.ok("who-can", table)).doesNotContain("RESTRICTED");
        restrictAnalyst();

        assertThat(cli.ok("why", table, analyst.name())).contains(" can read ", "only a filtered copy", policy);
        assertThat(cli.ok("why", table, analyst.name(), "--action", "write"))
                .contains(" cannot write ", policy, "a grant is missing too");
        admin.grant("table", table, analyst, "MODIFY");
        assertThat(cli.ok("why", table, analyst.name(), "--action", "write"))
                .contains(" cannot write ", policy, "No grant is missing");
        assertThat(Cli.as(analyst).fails(1, "credentials", table, "--write")).contains("policy few");
        assertThat(Cli.as(analyst).ok("tables", "show", table))
                .contains("/filtered/")
                .doesNotContain(shop.folder("t"));
        assertThat(cli.ok("who-can", table)).contains("RESTRICTED BY", policy);
        assertThat(cli.ok("review", "--within", catalog)).contains("RESTRICTED BY", policy);
        cli.ok(
                "policies",
                "set",
                catalog,
                "odd",
                "--row-filter",
                "gone = 1",
                "--to",
                shop.user().name());
        assertThat(cli.run("health", table).expect(3).out()).contains("BROKEN_POLICY", "gone");
        assertThat(cli.ok("contain", analyst.name(), "--reason", "test"))
                .contains("table " + table + ", restricted by " + policy);
    }

    @Test
    void copiesAreListedAndDeletedAndFoldersReleased() {
        restrictAnalyst();
        analyst.vend(tableId, "READ").refused(503, "being built");
        assertThat(cli.ok("policies", "copies", catalog)).contains(table, analyst.name(), "WAITING");
        cli.ok(
                "policies",
                "delete-copy",
                cli.json("policies", "copies", table).get(0).required("id").asString(),
                "--yes");
        assertThat(cli.ok("policies", "copies", table)).doesNotContain("WAITING");

        admin.delete("/tables/" + table).expect(200);
        String id = new Policies(admin).restrictedFolderOf(table).orElseThrow();
        assertThat(cli.ok("policies", "folders")).contains(table, shop.folder("t"));
        assertThat(Cli.as(analyst).fails(1, "policies", "release-folder", id, "--yes"))
                .contains(analyst.name());
        cli.ok("policies", "release-folder", id, "--yes");
        assertThat(new Policies(admin).restrictedFolderOf(table)).isEmpty();
    }

    @Test
    void aFileSetsPoliciesThatNameItsOwnGroups() {
        String team = Site.unique("team");
        String leads = Site.unique("leads");
        String file = """
                catalog: %1$s
                grants: []
                groups:
                  - {name: %3$s, members: [%5$s]}
                  - {name: %4$s, members: []}
                policies:
                  - securable: %2$s
                    name: few
                    to: %3$s
                    row_filter: id>0 or IS_ACCOUNT_GROUP_MEMBER( '%4$s' )
                  - {securable: %1$s, name: hide, except: [%4$s], mask: NULL, column_tag: pii}
                """.formatted(catalog, table, team, leads, analyst.name());
        assertThat(cli.fails(1, "apply", save(file.replace("id>0", "none>0")))).contains("line 7", "none");
        assertThat(cli.fails(1, "apply", save(file + "  - {securable: " + table + ", name: FEW, row_filter: id > 1}")))
                .contains("line 12: Line 7");
        assertThat(cli.ok("plan", save(file)))
                .contains("+ policy few on table " + table + ", for " + team, "except " + leads + ": mask NULL");
        assertThat(cli.json("policies", "list", table)).isEmpty();

        cli.ok("apply", save(file));
        analyst.vend(tableId, "READ").refused(503, "being built");
        assertThat(cli.ok("plan", save(file))).doesNotContain("policy");
        assertThat(cli.ok("export", catalog)).doesNotContain("policies");
        assertThat(cli.ok("plan", "--prune", save(cli.ok("export", catalog, "--with", "tags"))))
                .doesNotContain("policy");
        String exported = cli.ok("export", catalog, "--with", "policies,groups");
        assertThat(exported).contains("name: " + team, "name: " + leads, "id > 0 OR is_account_group_member");
        assertThat(cli.ok("plan", "--prune", save(exported))).isEqualTo("0 to grant, 0 to change, 0 to revoke.\n");

        Api auditor = Installation.site().newUser();
        admin.grant("metastore", "metastore", auditor, "READ AUDIT");
        String none = save(cli.ok("export", catalog) + "policies: []");
        assertThat(cli.ok("plan", none)).contains("? policy few");
        assertThat(Cli.as(auditor).ok("plan", "--prune", none)).contains("- policy few");
        assertThat(Cli.as(auditor).fails(1, "apply", "--prune", "--yes", none)).contains("may not delete policy");
        assertThat(Cli.as(auditor)
                        .run("policies", "set", table, "p", "--row-filter", "id > 0", "--dry-run")
                        .expect(3)
                        .out())
                .contains("you may not set it");
        assertThat(cli.run("apply", "--prune", none).expect(1).err()).contains("Remove the 2 ", "Nothing was changed");
        cli.ok("apply", "--prune", "--yes", none);
        assertThat(cli.json("policies", "list", table)).isEmpty();
    }

    @Test
    void anApplyClosesBeforeItOpens() {
        String readers = Site.unique("readers");
        String interns = Site.unique("interns");
        cli.ok("groups", "create", readers);
        cli.ok("groups", "create", interns);
        restrictAnalyst();
        cli.ok("policies", "set", table, "old", "--mask", "NULL", "--column-tag", "pii");
        cli.ok("tags", "set", table, "pii", "--column", "id");
        String file = cli.ok("export", catalog).replace("SELECT", "MODIFY")
                + """
                groups:
                  - {name: %2$s, members: [%4$s]}
                  - {name: %3$s, members: [%4$s]}
                tags:
                  - {securable: %1$s, column: id, tag: secret}
                policies:
                  - {securable: %1$s, name: few, to: [%3$s], row_filter: id > 1}
                  - {securable: %1$s, name: new, mask: NULL, column_tag: secret}
                """.formatted(table, readers, interns, analyst.name());
        String start = readFeed(null, new ArrayList<>());

        cli.ok("apply", "--prune", "--yes", save(file));

        List<JsonNode> events = new ArrayList<>();
        var unused = readFeed(start, events);
        assertThat(events)
                .map(JsonNode::toString)
                .filteredOn(event -> Stream.of(catalog, readers, interns).anyMatch(event::contains))
                .satisfiesExactly(
                        event -> assertThat(event).contains("apply_tag", "secret"),
                        event -> assertThat(event).contains("set_policy", "\"new\""),
                        event -> assertThat(event).contains("change_grants", "SELECT"),
                        event -> assertThat(event).contains("set_policy", "\"few\""),
                        event -> assertThat(event).contains(interns),
                        event -> assertThat(event).contains("delete_policy", "\"old\""),
                        event -> assertThat(event).contains("apply_tag", "removed"),
                        event -> assertThat(event).contains(readers),
                        event -> assertThat(event).contains("change_grants", "MODIFY"));
    }

    /** Adds the events after a cursor to the list, and returns the cursor of the feed's end. */
    private String readFeed(@Nullable String after, List<JsonNode> events) {
        JsonNode page = admin.get(Api.OWN + "/changes" + (after == null ? "" : "?after=" + after))
                .ok();
        page.required("changes").forEach(events::add);
        String next = page.required("next").asString();
        return page.required("changes").isEmpty() ? next : readFeed(next, events);
    }
}
