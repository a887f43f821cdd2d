package io.keydesk.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.DeltaTable;
import io.keydesk.rig.FilterWorker;
import io.keydesk.rig.HandWrittenDelta;
import io.keydesk.rig.Lake;
import io.keydesk.rig.Policies;
import io.keydesk.rig.Run;
import io.keydesk.rig.Scratch;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;

/** Times the real worker's first build of a filtered copy beside a plain copy by Spark, and then its refresh after an append. */
final class CopyCosts {
    private static final String HEAP = "-Xmx1g";

    /** The first two times each include the start of a JVM and of Spark. The last is from the commit until the copy has it. */
    record Cost(Results.Stage stage, int rows, double plainSeconds, double firstSeconds, double appendSeconds) {}

    private CopyCosts() {}

    static Cost measure(Results.Stage stage, Server server, int rows) {
        Lake lake = new Lake("file://" + Scratch.folder("copies"), null);
        HandWrittenDelta delta = new HandWrittenDelta(lake, lake.root() + "/t");
        spark("make", delta.folder(), String.valueOf(rows));
        delta.start(
                DeltaTable.field("id", "long"),
                DeltaTable.field("region", "string"),
                DeltaTable.field("card", "string"),
                DeltaTable.field("amount", "double"),
                DeltaTable.field("at", "timestamp"));
        delta.commit(1, adds(delta, "first"));
        Api admin = server.admin();
        String table = admin.newSchema() + ".payments";
        String id = admin.createTable(
                        table, "data_source_format", "DELTA", "storage_location", delta.folder(), "columns", List.of())
                .ok()
                .required("table_id")
                .asString();
        // The filter keeps every row, so that the copy is as large as the plain one.
        new Policies(admin)
                .set(table, "p", "row_filter", "region <> 'CH'", "mask", "YEAR", "columns", List.of("at"))
                .ok();
        admin.vend(id, "READ").expect(503);
        FilterWorker worker = FilterWorker.register(requireNonNull(server.site()));

        double plain = seconds(() -> spark("copy", delta.folder() + "/first", lake.root() + "/plain"));
        long start = System.nanoTime();
        try (Child process = worker.start(HEAP, "--check-every", "0")) {
            Function<String, BooleanSupplier> has = version -> () -> admin.get("/tables/" + table)
                    .ok()
                    .at("/properties/keydesk.filtered-from-version")
                    .asString("")
                    .equals(version);
            process.await(has.apply("1"));
            double first = (System.nanoTime() - start) / 1e9;
            delta.commit(2, adds(delta, "append"));
            return new Cost(stage, rows, plain, first, seconds(() -> process.await(has.apply("2"))));
        }
    }

    private static Object[] adds(HandWrittenDelta delta, String subfolder) {
        File[] files = requireNonNull(Lake.file(delta.folder() + "/" + subfolder)
                .toFile()
                .listFiles((folder, name) -> name.endsWith(".parquet")));
        return Stream.of(files)
                .map(file -> HandWrittenDelta.add(subfolder + "/" + file.getName(), file.length(), Map.of()))
                .toArray();
    }

    private static double seconds(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }

    private static void spark(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Child.java(),
                "@" + Run.project("filter-worker/jvm.options"),
                HEAP,
                "-cp",
                Stream.of(
                                        "benchmarks/target/classes",
                                        "filter-worker/target/filter-worker.jar",
                                        "filter-worker/target/lib")
                                .map(Run::project)
                                .collect(joining(File.pathSeparator))
                        + "/*",
                PlainCopy.class.getName()));
        command.addAll(List.of(arguments));
        Run.expect(0, Map.of(), command.toArray(String[]::new));
    }
}
