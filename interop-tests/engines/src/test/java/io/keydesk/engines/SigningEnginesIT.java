package io.keydesk.engines;

import static io.keydesk.rig.Api.json;
import static io.keydesk.rig.Site.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.Installation;
import io.keydesk.rig.S3Server;
import io.keydesk.rig.Site;
import io.keydesk.rig.Tools;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Real Spark and PyIceberg on stores that give no keys, as users who hold no credentials for them. */
@Tag("soak")
class SigningEnginesIT {
    private static final Site SITE = new Site(Child.freePort());
    private static final Map<String, S3Server> STORES = Map.of(
            "garage",
            Tools.need("Garage", S3Server.garage("garage")),
            "minio",
            Installation.minio().withBucket("signed"));

    static {
        SITE.with(STORES.get("garage").settings(0, "signing"))
                .with(STORES.get("minio").settings(1, "signing"))
                .start(Installation.JAR);
    }

    @ParameterizedTest
    @ValueSource(strings = {"garage", "minio"})
    void bothWriteAndReadUntilARevoke(String kind) {
        S3Server store = STORES.get(kind);
        Api admin = SITE.admin();
        String zone = unique("zone");
        admin.newServerIdentityZone(zone, "s3://" + store.bucket() + "/" + zone);
        String schema = admin.newSchema("storage_root", "s3://" + store.bucket() + "/" + zone);
        String catalog = schema.substring(0, schema.indexOf('.'));
        Api user = SITE.newUser();
        admin.grant("catalog", catalog, user, "USE CATALOG", "USE SCHEMA", "CREATE TABLE");
        Spark spark = Spark.forIceberg(user, catalog);

        assertThat(PyIceberg.run(user, catalog, "create", "trips")).contains("result: [1, 2]");
        spark.sql("insert into " + schema + ".trips values (3)");
        assertThat(PyIceberg.run(user, catalog, "read", "trips")).contains("result: [1, 2, 3]");

        // This stages a create, names a partition oddly, and then deletes files in a batch.
        String table = schema + ".cities";
        spark.sql("create table " + table
                + " using iceberg partitioned by (city) as select id, 'São Paulo/a+b' as city from " + schema
                + ".trips");
        spark.sql("insert overwrite " + table + " values (4, 'Oslo')");
        spark.sql(
                "call " + catalog
                        + ".system.expire_snapshots(table => 'taxi.cities', older_than => timestamp '2100-01-01', retain_last => 1)");
        assertThat(spark.sql("select * from " + table)).containsExactly("4,Oslo");
        assertThat(store.client()
                        .listObjectsV2(request -> request.bucket(store.bucket()).prefix(zone))
                        .contents())
                .extracting(object -> object.key())
                .anyMatch(key -> key.contains("city=Oslo"))
                .noneMatch(key -> key.contains("Paulo"));

        JsonNode service = admin.post(Api.OWN + "/service-principals", json("name", unique("etl")))
                .ok();
        Api reader = new Api(admin.url(), null, service.required("name").asString());
        admin.letRead(table, reader);
        Spark readers = Spark.forIceberg(
                reader,
                catalog,
                "credential",
                service.required("client_id").asString() + ":"
                        + service.required("client_secret").asString());
        org.apache.spark.sql.Dataset<org.apache.spark.sql.Row> loaded =
                readers.session().table(table);
        assertThat(loaded.collectAsList()).hasSize(1);
        admin.revoke("table", table, reader, "SELECT");
        assertThatThrownBy(loaded::collectAsList)
                .hasStackTraceContaining("needs SELECT")
                .hasStackTraceContaining("S3V4RestSignerClient");
    }
}
