package io.keydesk.table;

import static io.keydesk.rig.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.FakeSts;
import io.keydesk.ServerTest;
import io.keydesk.rig.Api;
import io.keydesk.rig.DeltaTable;
import io.keydesk.rig.Reply;
import io.keydesk.rig.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class AdoptionTest extends ServerTest {
    private final String schema = admin.newSchema();
    private final Path folder = Scratch.folder("adopted");
    private String location = folder.toString();
    private final String id = UUID.randomUUID().toString();

    private Reply adopt(Api caller, String tableId, String format) {
        return caller.post(
                Api.OWN + "/adopted-tables",
                json(
                        "table_id",
                        tableId,
                        "latest_version",
                        4,
                        "table",
                        json(
                                "catalog_name",
                                schema.replace(".taxi", ""),
                                "schema_name",
                                "taxi",
                                "name",
                                "t",
                                "table_type",
                                "EXTERNAL",
                                "data_source_format",
                                format,
                                "storage_location",
                                location,
                                "columns",
                                List.of(Api.column("id", "long")))));
    }

    @Test
    void itsCommitsGoOnAndAPurgeLeavesItsFiles() throws IOException {
        Path data = Files.writeString(folder.resolve("part-0.parquet"), "rows");
        DeltaTable table = new DeltaTable(schema + ".t", id(adopt(admin, id, "DELTA")), folder.toString());

        assertThat(table.id()).isEqualTo(id);
        table.update(admin, DeltaTable.commit(4)).expect(409);
        table.update(admin, DeltaTable.commit(5)).ok();
        admin.delete("/tables/" + schema + ".t").expect(200);
        admin.delete(Api.OWN + "/trash/" + id).expect(200);
        eventually(
                () -> assertThat(admin.get(Api.OWN + "/trash?within=" + schema).each("items", "id"))
                        .isEmpty());
        assertThat(data).hasContent("rows");
        adopt(admin, id, "DELTA").refused(400, "was, in use");
    }

    @Test
    void onlyAnAdminAdoptsAndOnlyUnderAFreeId() {
        Api creator = site.newUser();
        admin.letUse(schema, creator);
        admin.grant("schema", schema, creator, "CREATE TABLE");

        adopt(creator, id, "DELTA").expect(403);
        adopt(admin, id(admin.createTable(schema + ".other")), "DELTA").refused(400, "in use");
        adopt(admin, id, "PARQUET").refused(400, "DELTA");
        String zone = admin.newZone(FakeSts.BUCKET);
        admin.patch("/external-locations/" + zone, json("owner", creator.name()))
                .ok();
        location = "s3://cloud/" + zone + "/t";
        adopt(admin, id, "DELTA").refused(403, "CREATE EXTERNAL TABLE");
        admin.get("/tables/" + schema + ".t").expect(404);
    }
}
