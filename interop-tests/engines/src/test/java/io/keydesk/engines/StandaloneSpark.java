package io.keydesk.engines;

import io.keydesk.rig.Child;
import io.keydesk.rig.Run;
import io.keydesk.rig.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A master of Spark's own and one executor, in processes of their own. They have only the libraries that come with Spark. */
final class StandaloneSpark implements AutoCloseable {
    private static final Pattern NOT_SPARKS = Pattern.compile(
            "(io\\.keydesk|io\\.delta|io\\.unitycatalog|info\\.picocli|org\\.wildfly|software\\.amazon|org\\.reactivestreams"
                    + "|org\\.apache\\.(iceberg|httpcomponents|hadoop\\.hadoop-aws)|com\\.fasterxml\\.jackson\\.datatype).*");

    private final Path home = Scratch.folder("spark-home");
    private final String url;
    private final Child master;
    private final Child worker;

    StandaloneSpark() throws IOException {
        Path jars = Files.createDirectory(home.resolve("jars"));
        try (Stream<Path> all = Files.list(Path.of(Run.project("filter-worker/target/lib")))) {
            for (Path jar : all.filter(jar ->
                            !NOT_SPARKS.matcher(jar.getFileName().toString()).matches())
                    .toList()) {
                Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
            }
        }
        int port = Child.freePort();
        url = "spark://127.0.0.1:" + port;
        master = start("org.apache.spark.deploy.master.Master", "--port", String.valueOf(port));
        master.await(() -> master.output().contains("I have been elected leader"));
        worker = start("org.apache.spark.deploy.worker.Worker", "--cores", "1", "--memory", "1g", url);
        worker.await(() -> worker.output().contains("Successfully registered"));
    }

    private Child start(String program, String... arguments) {
        List<String> command = new ArrayList<>(List.of(Child.java(), "-Xmx256m", "-Dspark.master.rest.enabled=false"));
        command.addAll(Child.SHORT_LIVED);
        command.addAll(List.of("-cp", home + "/jars/*", program, "--host", "127.0.0.1", "--webui-port", "0"));
        command.addAll(List.of(arguments));
        return Run.start(
                Map.of("SPARK_HOME", home.toString(), "SPARK_SCALA_VERSION", "2.13", "SPARK_LOCAL_IP", "127.0.0.1"),
                command.toArray(String[]::new));
    }

    String url() {
        return url;
    }

    /** Returns all that the executors, and the processes that started them, have logged. */
    String logs() throws IOException {
        StringBuilder logs = new StringBuilder(master.output() + worker.output());
        try (Stream<Path> files = Files.walk(home.resolve("work"))) {
            for (Path log : files.filter(file -> file.endsWith("stdout") || file.endsWith("stderr"))
                    .toList()) {
                logs.append(Files.readString(log));
            }
        }
        return logs.toString();
    }

    @Override
    public void close() {
        worker.close();
        master.close();
    }
}
