package io.keydesk.engines;

import io.keydesk.rig.Api;
import io.keydesk.rig.Installation;
import io.keydesk.rig.Scratch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** One local Spark for all tests. It is told where the store is, and holds no key to it. */
final class Spark {
    private static final SparkSession SHARED = SparkSession.builder()
            .master("local[2]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", "false")
            .config("spark.sql.shuffle.partitions", "1")
            .config("spark.databricks.delta.snapshotPartitions", "1")
            .config("spark.sql.warehouse.dir", Scratch.folder("spark").toString())
            .config(
                    "spark.sql.extensions",
                    "io.delta.sql.DeltaSparkSessionExtension,org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
            .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
            .config("spark.hadoop.fs.s3.impl", "org.apache.hadoop.fs.s3a.S3AFileSystem")
            .config("spark.hadoop.fs.s3a.endpoint", Installation.tap().url())
            .config("spark.hadoop.fs.s3a.endpoint.region", "us-east-1")
            .config("spark.hadoop.fs.s3a.path.style.access", "true")
            .getOrCreate();

    private final SparkSession session = SHARED.newSession();

    private Spark() {}

    static Spark forDelta(Api user, String catalog) {
        return new Spark()
                .catalog(
                        catalog,
                        "io.unitycatalog.spark.UCSingleCatalog",
                        Map.of("uri", user.url(), "token", user.token()));
    }

    static Spark forIceberg(Api user, String catalog) {
        return forIceberg(user, catalog, "token", user.token());
    }

    static Spark forIceberg(Api user, String catalog, String signInOption, String secret) {
        return new Spark()
                .catalog(
                        catalog,
                        "org.apache.iceberg.spark.SparkCatalog",
                        Map.of(
                                "type",
                                "rest",
                                "uri",
                                user.url() + Api.UNITY + "/iceberg",
                                signInOption,
                                secret,
                                "warehouse",
                                catalog,
                                "rest-catalog-purge",
                                "true",
                                "cache-enabled",
                                "false"));
    }

    static Spark forHadoop(String catalog, Path warehouse) {
        return new Spark()
                .catalog(
                        catalog,
                        "org.apache.iceberg.spark.SparkCatalog",
                        Map.of("type", "hadoop", "warehouse", warehouse.toString()));
    }

    private Spark catalog(String name, String type, Map<String, String> options) {
        session.conf().set("spark.sql.catalog." + name, type);
        options.forEach((key, value) -> session.conf().set("spark.sql.catalog." + name + "." + key, value));
        return this;
    }

    /** Each row, with commas between its values. */
    List<String> sql(String statement) {
        SparkSession.setActiveSession(session);
        return session.sql(statement).collectAsList().stream()
                .map(row -> row.mkString(","))
                .toList();
    }

    /** Delta keeps one log object a table for the whole JVM, with the token of whoever loaded it first. Separate users have separate JVMs. */
    static void forgetTables() {
        org.apache.spark.sql.delta.DeltaLog.clearCache();
    }

    SparkSession session() {
        return session;
    }
}
