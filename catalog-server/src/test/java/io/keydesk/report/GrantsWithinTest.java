package io.keydesk.report;

import static io.keydesk.rig.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.ServerTest;
import io.keydesk.rig.Api;
import io.keydesk.rig.Scratch;
import io.keydesk.rig.Warehouse;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which rows of the grants table lie within a catalog or a schema. */
class GrantsWithinTest extends ServerTest {
    private final String taxi =
            admin.newSchema("storage_root", Scratch.folder("root").toString());
    private final String catalog = taxi.replace(".taxi", "");
    private final String bus = catalog + ".bus";
    private final Api reader = site.newUser();

    @BeforeEach
    void letTheReaderReadATable() {
        admin.post("/schemas", json("catalog_name", catalog, "name", "bus")).ok();
        Warehouse.of(admin, taxi).create("t").ok();
        admin.letRead(taxi + ".t", reader);
    }

    /** Returns the objects of the reader's grants, which an admin and the reader must be told alike. */
    private List<String> objects(String within, String more) {
        String query = Api.OWN + "/grants?within=" + within + more;
        List<String> shownToAdmin =
                pages(admin, query + "&max_results=1&principal=" + reader.name(), "grants", "securable");
        assertThat(reader.get(query).each("grants", "securable")).isEqualTo(shownToAdmin);
        return shownToAdmin;
    }

    private void move(String from, String to) {
        Warehouse.of(admin, from).rename("t", Warehouse.of(admin, to), "t").expect(204);
    }

    @Test
    void aSchemaHoldsItsOwnGrantsAndThoseOfItsTables() {
        assertThat(objects(catalog, "")).containsExactly(catalog, taxi, taxi + ".t");
        assertThat(objects(taxi, "")).containsExactly(taxi, taxi + ".t");
        assertThat(objects(taxi + ".t", "")).containsExactly(taxi + ".t");
        assertThat(objects(bus, "")).isEmpty();
    }

    @Test
    void theGrantsOfADroppedTableAreAmongTheEndedOnes() {
        admin.delete("/tables/" + taxi + ".t").expect(200);

        assertThat(objects(taxi, "")).containsExactly(taxi);
        assertThat(objects(taxi, "&include_ended=true")).containsExactly(taxi, taxi + ".t");
    }

    @Test
    void aMovedTableCountsWhereItLayAtTheTime() {
        String first = "&as_of=" + Instant.now();
        move(taxi, bus);
        String second = "&as_of=" + Instant.now();
        assertThat(objects(taxi, "")).containsExactly(taxi);
        assertThat(objects(bus, "")).containsExactly(bus + ".t");
        assertThat(objects(taxi, first)).containsExactly(taxi, taxi + ".t");
        assertThat(objects(bus, first)).isEmpty();

        move(bus, taxi);
        assertThat(objects(taxi, first)).containsExactly(taxi, taxi + ".t");
        assertThat(objects(bus, first)).isEmpty();
        assertThat(objects(taxi, second)).containsExactly(taxi);
        assertThat(objects(bus, second)).containsExactly(bus + ".t");
        assertThat(objects(catalog, second)).containsExactly(catalog, taxi, bus + ".t");
    }

    @Test
    void containersThatWereRenamedSinceKeepTheirGrants() {
        String before = "&as_of=" + Instant.now();
        admin.patch("/schemas/" + taxi, json("new_name", "cab")).ok();
        admin.patch("/catalogs/" + catalog, json("new_name", catalog + "_2")).ok();

        assertThat(objects(catalog, before)).containsExactly(catalog, taxi, taxi + ".t");
        assertThat(objects(taxi, before)).containsExactly(taxi, taxi + ".t");
    }
}
