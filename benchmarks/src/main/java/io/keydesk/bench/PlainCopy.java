package io.keydesk.bench;

import org.apache.spark.sql.SparkSession;

/** A Spark program that knows nothing of Keydesk. It runs in a JVM of its own, with the worker's libraries and options. */
public final class PlainCopy {
    private static final long ROWS_PER_FILE = 1_000_000;

    private PlainCopy() {}

    /** Takes {@code make FOLDER ROWS}, which writes a table and an append of a hundredth of it, or {@code copy FROM TO}. */
    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder()
                .master("local[*]")
                .config("spark.ui.enabled", "false")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
                .getOrCreate();
        if (arguments[0].equals("make")) {
            long rows = Long.parseLong(arguments[2]);
            write(spark, 0, rows, arguments[1] + "/first");
            write(spark, rows, rows + rows / 100, arguments[1] + "/append");
        } else {
            spark.read().parquet(arguments[1]).write().parquet(arguments[2]);
        }
        spark.stop();
    }

    private static void write(SparkSession spark, long from, long to, String folder) {
        spark.range(from, to, 1, (int) (1 + (to - from - 1) / ROWS_PER_FILE))
                .selectExpr(
                        "id",
                        "element_at(array('EU', 'UK', 'US', 'JP'), cast(id % 4 + 1 as int)) as region",
                        "cast(abs(xxhash64(id)) as string) as card",
                        "rand(1) * 1000 as amount",
                        "timestamp_seconds(1700000000 + id) as at")
                .write()
                .parquet(folder);
    }
}
