package io.keydesk.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.keydesk.rig.Api;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Site;
import io.keydesk.rig.Warehouse;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Real PyIceberg and Spark on one table, as a user who is no admin and holds no key to the store. */
class IcebergEnginesIT {
    private final Installation.Workshop shop = Installation.Workshop.open();
    private final Spark spark = Spark.forIceberg(shop.user(), shop.catalog());
    private final String table = shop.schema() + ".trips";

    private String pyIceberg(String step, String name) {
        return PyIceberg.run(shop.user(), shop.catalog(), step, name);
    }

    @Test
    void bothWriteCountTheSameRowsAndFollowARename() {
        assertThat(pyIceberg("create", "trips")).contains("result: [1, 2]");
        spark.sql("insert into " + table + " values (3)");
        assertThat(spark.sql("select id from " + table + " order by id")).containsExactly("1", "2", "3");
        assertThat(pyIceberg("read", "trips")).contains("result: [1, 2, 3]");
        assertThat(shop.keysUsed()).isNotEmpty().isSubsetOf(shop.user().keysFor(table));

        spark.sql("alter table " + table + " rename to taxi.rides");
        assertThat(pyIceberg("read", "trips")).contains("result: no such table");
        assertThatThrownBy(() -> spark.sql("select * from " + table)).hasMessageContaining("TABLE_OR_VIEW_NOT_FOUND");
        assertThat(pyIceberg("read", "rides")).contains("result: [1, 2, 3]");
        assertThat(spark.sql("select count(*) from " + shop.schema() + ".rides"))
                .containsExactly("3");
    }

    @Test
    void eightWritersAtOnceLeaveEveryRowExactlyOnce() {
        assertThat(pyIceberg("race", "trips"))
                .contains("result: " + IntStream.rangeClosed(0, 16).boxed().toList());
    }

    /** One file is one task, and a local iterator starts each task only when it gets there. */
    @Test
    void aPausedReaderFinishesAcrossARenameAndADrop() {
        spark.sql(
                "create table " + table
                        + " using iceberg tblproperties ('read.split.open-file-cost' = '134217728', 'read.split.adaptive-size.enabled' = 'false') as select 1L as id");
        spark.sql("insert into " + table + " values (2)");
        spark.sql("insert into " + table + " values (3)");
        assertThat(spark.session().table(table).rdd().getNumPartitions()).isEqualTo(3);
        Iterator<org.apache.spark.sql.Row> scan = spark.session().table(table).toLocalIterator();
        Warehouse taxi = Warehouse.of(shop.user(), shop.schema());

        List<Long> ids = new ArrayList<>(List.of(scan.next().getLong(0)));
        taxi.rename("trips", taxi, "rides").expect(204);
        ids.add(scan.next().getLong(0));
        taxi.send("DELETE", "/tables/rides?purgeRequested=true", null).expect(204);
        ids.add(scan.next().getLong(0));
        assertThat(ids).containsExactlyInAnyOrder(1L, 2L, 3L);
    }

    @Test
    void aReaderQueriesAViewAndCannotWrite() {
        spark.sql("create table " + table + " using iceberg as select 1L as id");
        spark.sql("create view " + table + "_twice as select 2 * id as id from " + table);
        Api reader = Installation.site().newUser();
        Installation.site().admin().letRead(table, reader);
        Installation.site().admin().letRead(table + "_twice", reader);
        Spark readers = Spark.forIceberg(reader, shop.catalog());

        assertThat(readers.sql("select id from " + table + "_twice")).containsExactly("2");
        assertThatThrownBy(() -> readers.sql("insert into " + table + " values (2)"))
                .hasStackTraceContaining("403");
    }

    @Test
    void aPurgeIsLeftToTheCatalogWhichSparesAFolderThatTheClientNamed() {
        spark.sql("create table " + table + " using iceberg location '" + shop.folder("own") + "' as select 1L as id");
        List<String> files = Installation.minio().keys(shop.zone() + "/own/");
        spark.sql("drop table " + table + " purge");
        assertThat(Installation.minio().keys(shop.zone() + "/own/"))
                .isEqualTo(files)
                .anyMatch(key -> key.endsWith(".parquet"));
    }

    @Test
    void aServiceSignsInWithItsSecret() {
        spark.sql("create table " + table + " using iceberg as select 1L as id");
        Api admin = Installation.site().admin();
        JsonNode made = admin.post(Api.OWN + "/service-principals", Api.json("name", Site.unique("etl")))
                .ok();
        Api service = new Api(admin.url(), null, made.required("name").asString());
        admin.letRead(table, service);
        assertThat(Spark.forIceberg(
                                service,
                                shop.catalog(),
                                "credential",
                                made.required("client_id").asString() + ":"
                                        + made.required("client_secret").asString())
                        .sql("select id from " + table))
                .containsExactly("1");
    }

    @Test
    void pyIcebergClaimsAProductAndASecondRepositoryIsRefused() {
        assertThat(PyIceberg.run(shop.user(), shop.catalog(), "claim", "none"))
                .contains("refused:", "github.com/acme/sales", "sales@example.com", "version: 2.0.0");
        assertThat(shop.user()
                        .get(Api.OWN + "/products/" + shop.catalog() + ".sales")
                        .ok()
                        .required("repository")
                        .asString())
                .isEqualTo("github.com/acme/sales");
    }
}
