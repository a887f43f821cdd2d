package io.keydesk.bench;

import io.keydesk.rig.Child;
import io.keydesk.rig.Scratch;
import java.io.File;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;

/** Iceberg's REST fixture on a SQLite file. Its own launcher listens on every interface; this one on loopback. */
public final class IcebergFixture {
    private IcebergFixture() {}

    static Child launch(int port) {
        Path home = Scratch.folder("fixture");
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator));
        return Child.start(
                List.of(
                        Child.java(),
                        OwnServer.HEAP,
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        classPath,
                        IcebergFixture.class.getName(),
                        Integer.toString(port),
                        home.toString()),
                Map.of(),
                home.resolve("fixture.log"));
    }

    /** The arguments are the port and the data folder. */
    public static void main(String[] args) throws Exception {
        Path home = Path.of(args[1]);
        JdbcCatalog catalog = new JdbcCatalog();
        catalog.setConf(new Configuration());
        catalog.initialize(
                "fixture",
                Map.of(
                        // Concurrent commits wait for SQLite's one lock, and would otherwise fail after three seconds.
                        "uri",
                        "jdbc:sqlite:" + home.resolve("catalog.db") + "?busy_timeout=60000",
                        "jdbc.schema-version",
                        "V1",
                        "warehouse",
                        home.resolve("warehouse").toString()));
        ServletContextHandler routes = new ServletContextHandler();
        routes.addServlet(new RESTCatalogServlet(new RESTCatalogAdapter(catalog)), "/*");
        var jetty = new org.eclipse.jetty.server.Server(new InetSocketAddress("127.0.0.1", Integer.parseInt(args[0])));
        jetty.setHandler(routes);
        jetty.start();
        jetty.join();
    }
}
