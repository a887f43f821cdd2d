package io.keydesk.demo;

import static io.keydesk.demo.Narrator.check;
import static io.keydesk.demo.Narrator.say;
import static io.keydesk.demo.Narrator.showRefusal;
import static io.keydesk.demo.Narrator.showRows;
import static io.keydesk.demo.Narrator.showStoreRefuses;
import static io.keydesk.rig.Api.json;

import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.FilterWorker;
import io.keydesk.rig.Group;
import io.keydesk.rig.Policies;
import io.keydesk.rig.Site;
import java.io.IOException;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Shows a row filter and a column mask. Each step prints what really happened, and fails if that is not what its heading says. */
final class PolicyWalkThrough {
    static final String PAYMENTS = "nyc.taxi.payments";
    static final String WORKER_JVM = "-Xmx1g -XX:TieredStopAtLevel=1";

    private static final SampleTable SAMPLE = SampleTable.payments(8);
    private static final String FILTER = """
            (is_account_group_member('brooklyn-desk') AND borough = 'Brooklyn')
            OR (is_account_group_member('queens-desk') AND borough = 'Queens')""";

    private final Narrator narrator = new Narrator();
    private final TaxiSchema taxi;
    private final FilterWorker worker;
    private final Api admin;
    private final Api analyst;
    private final Api colleague;

    PolicyWalkThrough(Site site, TaxiSchema taxi, FilterWorker worker) {
        this.taxi = taxi;
        this.worker = worker;
        this.admin = site.admin();
        this.analyst = site.register(WalkThrough.ANALYST);
        this.colleague = site.register("colleague@example.com");
    }

    void run() throws IOException {
        narrator.heading("An admin creates a Delta table, and reads all of it");
        taxi.create();
        JsonNode table = taxi.createTable(PAYMENTS, SAMPLE);
        String id = table.required("table_id").asString();
        query(admin, SAMPLE.rows());

        narrator.heading("Two analysts get SELECT, and the admin sets a row filter and a mask for everyone else");
        admit(analyst, "brooklyn-desk");
        admit(colleague, "queens-desk");
        Policies policies = new Policies(admin);
        List<String> exempt = List.of(Site.ADMIN);
        policies.set(PAYMENTS, "own_borough", "row_filter", FILTER, "except", exempt)
                .ok();
        say("row filter:");
        FILTER.lines().forEach(line -> say("  " + line));
        policies.set(PAYMENTS, "short_cards", "mask", "LAST_4", "columns", List.of("card"), "except", exempt)
                .ok();
        say("mask: LAST_4 on card");

        narrator.heading("Their first requests for a key ask for filtered copies, which are not built yet");
        for (Api reader : List.of(analyst, colleague)) {
            showRefusal(reader.name() + ": key for " + PAYMENTS, reader.vend(id, "READ"), 503);
        }

        narrator.heading("The filter worker builds them with Spark");
        say("bin/filter-worker --once");
        Child build = worker.start(WORKER_JVM, "--once");
        int status = build.exitStatus();
        build.output().lines().forEach(line -> say("  " + line));
        check(status == 0, "the worker ended with status " + status);

        narrator.heading("Both run the same query with their own keys, and get different rows");
        query(analyst, allowedFor("Brooklyn"));
        query(colleague, allowedFor("Queens"));

        narrator.heading("An analyst's key does not open the table's own files, and there is no key for writing");
        if (taxi.hasStore()) {
            JsonNode key = analyst.vend(id, "READ").ok();
            showStoreRefuses(
                    "read the table's own log",
                    () -> taxi.folder(key, table).read("_delta_log/00000000000000000000.json", 0, 1));
        } else {
            say(TaxiSchema.NO_STORE);
        }
        admin.grant("table", PAYMENTS, analyst, "MODIFY");
        showRefusal(analyst.name() + ", even with MODIFY: key for writing", analyst.vend(id, "READ_WRITE"), 403);
    }

    private void admit(Api reader, String group) {
        admin.post(Api.GROUPS, json("displayName", group, "members", Group.members(reader.id())))
                .expect(201);
        admin.letRead(PAYMENTS, reader);
        say(reader.name() + " is in the group " + group + ", and may read " + PAYMENTS);
    }

    /** Reads the table as any client does: it asks where the table is, gets a key, and reads what lies there. */
    private void query(Api reader, List<List<Object>> expected) throws IOException {
        JsonNode table = reader.get("/tables/" + PAYMENTS).ok();
        JsonNode key =
                reader.vend(table.required("table_id").asString(), "READ").ok();
        SampleTable read = SampleTable.read(taxi.folder(key, table));
        say(reader.name() + ": SELECT * FROM " + PAYMENTS + ", with Delta Kernel");
        showRows(read, read.rows().size());
        check(read.rows().equals(expected), reader.name() + " should have got " + expected);
    }

    private static List<List<Object>> allowedFor(String borough) {
        return SAMPLE.rows().stream()
                .filter(row -> row.get(1).equals(borough))
                .map(row ->
                        List.of(row.get(0), row.get(1), row.get(2).toString().replaceFirst(".*-", "****")))
                .toList();
    }
}
