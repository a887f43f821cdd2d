package io.keydesk;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.FileSystemUtils;

/** Runs a throwaway server for a moment, so that the JVM can archive the classes that a start and the first requests load. */
public final class TrainingRun {
    private TrainingRun() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Path data = Files.createTempDirectory("keydesk-training");
        SpringApplication application = KeydeskServer.application();
        application.setMainApplicationClass(KeydeskServer.class);
        application.addListeners(new PrecomputedBeans());
        try (ConfigurableApplicationContext server = application.run(
                "--spring.config.location=classpath:/application.yaml",
                "--server.port=0",
                "--keydesk.data-dir=" + data,
                "--keydesk.auth.issuers[0].url=http://127.0.0.1:1",
                "--keydesk.auth.issuers[0].audience=none",
                "--keydesk.auth.admins=nobody")) {
            String url = "http://127.0.0.1:" + server.getEnvironment().getProperty("local.server.port");
            HttpClient client = HttpClient.newHttpClient();
            for (String path : List.of("/actuator/health/readiness", "/api/2.1/unity-catalog/catalogs")) {
                client.send(
                        HttpRequest.newBuilder(URI.create(url + path)).build(), HttpResponse.BodyHandlers.discarding());
            }
        } finally {
            FileSystemUtils.deleteRecursively(data);
        }
    }
}
