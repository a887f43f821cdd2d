package io.keydesk.report;

import static io.keydesk.rig.Api.json;
import static io.keydesk.rig.Site.unique;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.ServerTest;
import io.keydesk.rig.Api;
import io.keydesk.rig.Group;
import io.keydesk.rig.Reply;
import io.keydesk.rig.Site;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class AccessReportTest extends ServerTest {
    private final String schema = admin.newSchema();
    private final String catalog = schema.replace(".taxi", "");
    private final String table = schema + ".t";
    private final String tableId = id(admin.createTable(table, "storage_location", "s3://cloud/" + unique("t")));
    private final String report = Api.OWN + "/access/table/" + table;
    private final Api user = site.newUser();

    @Test
    void eachPrincipalComesWithTheGrantsAndGroupsThatLetItIn() {
        Group inner = Group.create(admin, user.id());
        Group outer = Group.create(admin, inner.id());
        admin.letUse(schema, user);
        admin.grant("catalog", catalog, outer.principal(), "SELECT");

        JsonNode holders = admin.get(report + "?action=read").ok().required("principals");
        assertThat(holders.get(0).required("via"))
                .map(via -> via.required("privilege").asString())
                .containsOnly("OWNER");
        assertThat(holders.get(1).required("via"))
                .hasSize(3)
                .last()
                .hasToString(
                        "{\"privilege\":\"SELECT\",\"securable_type\":\"catalog\",\"securable\":\"%s\",\"principal\":\"%s\",\"groups\":[\"%s\",\"%s\"],\"last_seen\":false,\"expires_at\":null}"
                                .formatted(catalog, outer.name(), inner.name(), outer.name()));
        assertThat(pages(admin, report + "?max_results=1", "principals", "principal"))
                .containsExactly(Site.ADMIN, user.name());
        assertThat(pages(
                        admin,
                        Api.OWN + "/principals/" + user.name() + "/access?max_results=1",
                        "securables",
                        "securable"))
                .containsExactly(catalog, schema, table);
        assertThat(user.get("/effective-permissions/table/" + table).ok().required("privilege_assignments"))
                .singleElement()
                .hasToString(
                        "{\"principal\":\"%s\",\"privileges\":[{\"privilege\":\"SELECT\",\"inherited_from_type\":\"CATALOG\",\"inherited_from_name\":\"%s\"}]}"
                                .formatted(outer.name(), catalog));
    }

    @Test
    void explainWalksThePathAndKnowsOfKeysThatOutliveARevoke() {
        String explain = report + "/explain?principal=" + user.name();
        admin.letRead(table, user);
        assertThat(admin.get(explain).ok().required("keys_valid_until").isNull())
                .isTrue();
        long expiry =
                user.vend(tableId, "READ").ok().required("expiration_time").asLong();
        admin.revoke("schema", schema, user, "USE SCHEMA");

        Reply why = user.get(explain);
        assertThat(why.each("steps", "needs")).containsExactly("USE CATALOG", "USE SCHEMA", "SELECT");
        assertThat(why.each("steps", "on")).containsExactly(catalog, schema, table);
        assertThat(why.each("steps", "held")).containsExactly("true", "false", "true");
        assertThat(why.json().required("allowed").asBoolean()).isFalse();
        assertThat(Instant.parse(why.json().required("keys_valid_until").asString())
                        .toEpochMilli())
                .isEqualTo(expiry);
        assertThat(admin.get(explain + "&action=WRITE")
                        .ok()
                        .required("keys_valid_until")
                        .isNull())
                .isTrue();
    }

    @Test
    void auditorsAndManagersSeeOthersAndEveryoneElseOnlyItself() {
        Api asker = site.newUser();
        String reach = Api.OWN + "/principals/" + user.name() + "/access";
        admin.letRead(table, user);
        assertThat(user.get(report).each("principals", "principal")).containsExactly(user.name());
        assertThat(asker.get(report).each("principals", "principal")).isEmpty();
        assertThat(asker.get(reach).each("securables", "securable")).isEmpty();
        asker.get(report + "/explain?principal=" + user.name()).refused(403, "READ AUDIT");
        asker.get("/effective-permissions/table/" + table + "?principal=" + user.name())
                .expect(403);

        admin.letUse(schema, asker);
        admin.grant("schema", schema, asker, "MANAGE");
        assertThat(asker.get(report).each("principals", "principal")).containsExactly(Site.ADMIN, user.name());
        assertThat(asker.get(reach).each("securables", "securable")).containsExactly(schema, table);
        String whileManaging = "?as_of=" + Instant.now();
        admin.revoke("schema", schema, asker, "MANAGE");
        assertThat(asker.get(report + whileManaging).each("principals", "principal"))
                .isEmpty();

        admin.grant("metastore", "m", asker, "READ AUDIT");
        assertThat(asker.get(reach).each("securables", "securable")).hasSize(3);
        asker.get(report + "x").expect(404);
        asker.vend(tableId, "READ").expect(403);
        asker.get("/tables/" + table).expect(403);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/explain", "?as_of=2999-01-01"})
    void aHiddenObjectLooksLikeAMissingOne(String rest) {
        assertThat(user.get(Api.OWN + "/access/table/" + catalog + ".TAXI.T" + rest)
                        .ok()
                        .toString()
                        .replace("TAXI.T", "TAXI.X"))
                .isEqualTo(user.get(Api.OWN + "/access/table/" + catalog + ".TAXI.X" + rest)
                        .ok()
                        .toString());
    }

    @Test
    void aDroppedTableAndADeletedUserStillReadUnderTheirNamesOfThen() {
        admin.letRead(table, user);
        String userPath = Api.USERS + "/" + user.id();
        String then = "as_of=" + Instant.now();
        admin.scim(userPath, "op", "replace", "path", "emails", "value", List.of(json("value", "new" + user.name())))
                .ok();
        admin.delete(userPath).expect(200);
        admin.patch("/tables/" + table, json("new_name", "old")).ok();
        admin.delete("/tables/" + schema + ".old").expect(200);
        admin.createTable(table).ok();

        assertThat(admin.get(report + "?" + then).each("principals", "principal"))
                .containsExactly(Site.ADMIN, user.name());
        assertThat(admin.get(report).each("principals", "principal")).containsExactly(Site.ADMIN);
        assertThat(admin.get(report + "?as_of=2001-01-01").each("principals", "principal"))
                .isEmpty();
        Reply grants = admin.get(Api.OWN + "/grants?" + then + "&securable=" + table + "&principal=" + user.name());
        assertThat(grants.each("grants", "securable")).containsExactly(table);
        assertThat(grants.each("grants", "principal")).containsExactly(user.name());
        admin.get(Api.OWN + "/principals/" + Site.ADMIN + "/access?" + then).refused(400, "as_of");
        admin.get(report + "?as_of=March").refused(400, "as_of");
        admin.get(report + "?action=fly").refused(400, "READ, WRITE, MANAGE");
    }
}
