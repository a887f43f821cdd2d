package io.keydesk.demo;

import static io.keydesk.demo.Narrator.check;
import static io.keydesk.demo.Narrator.say;
import static io.keydesk.demo.Narrator.showRefusal;
import static io.keydesk.demo.Narrator.showRows;
import static io.keydesk.demo.Narrator.showStoreRefuses;

import io.keydesk.rig.Api;
import io.keydesk.rig.Site;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** Each step prints what really happened, and fails if that is not what its heading says. */
final class WalkThrough {
    static final String ANALYST = "analyst@example.com";

    static final String TRIPS = "nyc.taxi.trips";
    private static final String PAYROLL = "nyc.taxi.payroll";
    private static final int ROWS = 1000;

    private final Site site;
    private final TaxiSchema taxi;
    private final Narrator narrator = new Narrator();
    private final Api admin;
    private final Api analyst;
    private final Api intern;

    WalkThrough(Site site, TaxiSchema taxi) {
        this.site = site;
        this.taxi = taxi;
        this.admin = site.admin();
        this.analyst = site.register(ANALYST);
        this.intern = site.register("intern@example.com");
    }

    void run() throws IOException {
        narrator.heading("An admin creates two Delta tables side by side");
        taxi.create();
        JsonNode trips = taxi.createTable(TRIPS, SampleTable.trips(ROWS));
        JsonNode payroll = taxi.createTable(PAYROLL, SampleTable.payroll(50));
        String tripsId = trips.required("table_id").asString();

        narrator.heading("No token, no answer");
        showRefusal("nobody: get " + TRIPS, site.anonymous().get("/tables/" + TRIPS), 401);

        narrator.heading("A token is not enough");
        showRefusal("analyst: get " + TRIPS, analyst.get("/tables/" + TRIPS), 403);

        narrator.heading("The admin makes three grants");
        grant("USE CATALOG", "catalog", "nyc");
        grant("USE SCHEMA", "schema", "nyc.taxi");
        grant("SELECT", "table", TRIPS);

        narrator.heading("The analyst gets a key for that table, and reads it. The intern gets none");
        JsonNode key = analyst.vend(
                        analyst.get("/tables/" + TRIPS)
                                .ok()
                                .required("table_id")
                                .asString(),
                        "READ")
                .ok();
        read(key, trips);
        showRefusal("intern: key for " + TRIPS, intern.vend(tripsId, "READ"), 403);

        narrator.heading("The object store itself refuses that key next door, and for writing");
        if (!taxi.hasStore()) {
            say(TaxiSchema.NO_STORE);
        } else {
            showStoreRefuses(
                    "read " + PAYROLL,
                    () -> taxi.folder(key, payroll).read("_delta_log/00000000000000000000.json", 0, 1));
            showStoreRefuses("write to " + TRIPS, () -> {
                taxi.folder(key, trips).create("extra.parquet", new byte[1]);
                return true;
            });
        }

        narrator.heading("The admin revokes SELECT, and the next request is refused");
        admin.change("table", TRIPS, analyst, "remove", List.of("SELECT"), "reason", "study finished")
                .ok();
        showRefusal("analyst: key for " + TRIPS, analyst.vend(tripsId, "READ"), 403);
        say("A key that was already handed out works until it expires.");

        narrator.heading("The grants table remembers who gave and who took");
        showGrants();
    }

    private void grant(String privilege, String type, String object) {
        admin.change(type, object, analyst, "add", List.of(privilege), "reason", "fare study")
                .ok();
        say("GRANT " + privilege + " ON " + type.toUpperCase(Locale.ROOT) + " " + object + " TO " + ANALYST);
    }

    private void read(JsonNode key, JsonNode table) throws IOException {
        if (!taxi.hasStore()) {
            say(TaxiSchema.NO_STORE + " The rows are read from the folder.");
        } else {
            say("key " + TaxiSchema.sessionKey(key).accessKeyId() + ", good until "
                    + Instant.ofEpochMilli(key.required("expiration_time").asLong()));
        }
        SampleTable read = SampleTable.read(taxi.folder(key, table));
        check(read.equals(SampleTable.trips(ROWS)), "the rows that were read are not the rows that were written");
        showRows(read, 3);
        say("  ... %,d rows, read with Delta Kernel".formatted(read.rows().size()));
    }

    private void showGrants() {
        JsonNode rows = admin.get(Api.OWN + "/grants?include_ended=true&principal=" + ANALYST)
                .ok()
                .required("grants");
        check(
                rows.size() == 3
                        && rows.get(2).required("revoked_by").asString("").equals(Site.ADMIN),
                "the grants table does not show three grants, the last one revoked");
        List<String> fields = List.of("privilege", "securable", "granted_by", "reason", "revoked_by", "revoke_reason");
        String layout = "%-13s%-16s%-19s%-12s%-19s%s";
        say(layout.formatted(fields.toArray()));
        rows.forEach(row -> say(layout.formatted(fields.stream()
                .map(field -> row.hasNonNull(field) ? row.get(field).asString() : "-")
                .toArray())));
    }
}
