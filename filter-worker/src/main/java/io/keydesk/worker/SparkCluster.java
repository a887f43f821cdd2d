package io.keydesk.worker;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Starts Spark when there is work for it, so that a run without any ends at once. */
final class SparkCluster implements AutoCloseable {
    /** These decide what the rows of a copy are, so no setting of a cluster or of an operator may change them. */
    private static final Map<String, String> FIXED = Map.of(
            "spark.sql.session.timeZone", "UTC",
            "spark.sql.ansi.enabled", "true",
            "spark.sql.caseSensitive", "false",
            "spark.sql.files.ignoreCorruptFiles", "false",
            "spark.sql.files.ignoreMissingFiles", "false",
            "spark.sql.parquet.fieldId.read.enabled", "true",
            "spark.sql.parquet.fieldId.read.ignoreMissing", "true",
            "spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS",
            "spark.sql.variant.writeShredding.enabled", "false",
            "spark.sql.variable.substitute", "false");

    /** A cluster has Spark and Hadoop's client, and is sent these libraries. */
    private static final Pattern SENT_TO_CLUSTER = Pattern.compile(
            "(filter-worker|io\\.keydesk|io\\.delta|org\\.apache\\.iceberg|org\\.apache\\.hadoop\\.hadoop-aws|software\\.amazon|org\\.reactivestreams"
                    + "|org\\.apache\\.httpcomponents|com\\.github\\.ben-manes|com\\.fasterxml\\.jackson\\.datatype).*\\.jar");

    private final SparkConf conf = new SparkConf();
    private @Nullable SparkSession session;

    /** @param master empty for the one that spark-submit has set, or else this machine */
    SparkCluster(String master, Map<String, String> settings) {
        settings.forEach((name, value) -> {
            if (FIXED.containsKey(name)) {
                throw new IllegalArgumentException(
                        "--conf cannot set " + name + ", because the rows of a copy depend on it.");
            }
            conf.set(name, value);
        });
        FIXED.forEach(conf::set);
        conf.setMaster(master.isEmpty() ? conf.get("spark.master", "local[*]") : master)
                .setIfMissing("spark.app.name", "keydesk-filter-worker")
                .setIfMissing("spark.ui.enabled", "false")
                .setIfMissing("spark.ui.showConsoleProgress", "false")
                .setIfMissing("spark.hadoop.mapreduce.fileoutputcommitter.marksuccessfuljobs", "false")
                // The server takes a part only after its job has succeeded, so a task's files can go straight to their
                // place.
                .setIfMissing("spark.hadoop.mapreduce.fileoutputcommitter.algorithm.version", "2");
        if (conf.get("spark.master").matches("local(\\[.*])?")) {
            conf.setIfMissing("spark.driver.host", "127.0.0.1").setIfMissing("spark.driver.bindAddress", "127.0.0.1");
        } else {
            conf.setIfMissing(
                    "spark.jars",
                    Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                            .filter(jar -> SENT_TO_CLUSTER
                                    .matcher(new File(jar).getName())
                                    .matches())
                            .collect(joining(",")));
        }
    }

    synchronized SparkSession session() {
        if (session == null || session.sparkContext().isStopped()) {
            session = SparkSession.builder().config(conf).getOrCreate();
        }
        return session;
    }

    /** Stops the jobs that are running, if Spark is. */
    synchronized void cancelJobs() {
        if (session != null) {
            session.sparkContext().cancelAllJobs();
        }
    }

    @Override
    public synchronized void close() {
        if (session != null) {
            session.stop();
        }
    }
}
