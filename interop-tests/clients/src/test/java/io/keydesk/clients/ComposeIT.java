package io.keydesk.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.Postgres;
import io.keydesk.rig.Run;
import io.keydesk.rig.Scratch;
import io.keydesk.rig.Site;
import io.keydesk.rig.Tools;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The services of compose.yaml as plain processes, on free ports of loopback. */
class ComposeIT {
    private static JsonNode services(String file) {
        return JsonMapper.shared().valueToTree(new Yaml().load(file)).required("services");
    }

    private static List<String> strings(JsonNode list) {
        return list.valueStream().map(JsonNode::asString).toList();
    }

    private static Map<String, String> environment(JsonNode service) {
        Map<String, String> environment = new HashMap<>();
        service.required("environment").forEachEntry((name, value) -> environment.put(name, value.stringValue()));
        return environment;
    }

    @Test
    void portsArePublishedOnLoopbackOnly() throws IOException {
        assertThat(services(Files.readString(Path.of("compose.yaml")))
                        .valueStream()
                        .flatMap(service -> strings(service.path("ports")).stream()))
                .containsExactlyInAnyOrder("127.0.0.1:8080:8080", "127.0.0.1:9100:9100");
    }

    @Test
    @Tag("soak")
    void aTrialGetsFromATokenToAKeyThatWrites() throws IOException {
        Tools.need("MinIO", Child.program("minio"));
        Postgres database = Tools.need("PostgreSQL", Postgres.start());
        Map<String, Integer> ports = Map.of("9000", Child.freePort(), "9100", Child.freePort());
        JsonNode services = services(Pattern.compile("\\b9[01]00\\b")
                .matcher(Files.readString(Path.of("compose.yaml")))
                .replaceAll(port -> ports.get(port.group()).toString())
                .replace("jdbc:postgresql://postgres:5432/keydesk", database.url()));
        String storeUrl = "http://127.0.0.1:" + ports.get("9100");
        int port = Child.freePort();
        Api anyone = new Api("http://127.0.0.1:" + port, null, "");

        try (Child store = startStore(services.required("minio"));
                Child stub = new Image(
                                services.requiredAt("/identity/build/target").asString())
                        .run(Map.of(), strings(services.requiredAt("/identity/command")));
                Child server = Image.lastStage().serve(environment(services.required("keydesk")), port)) {
            store.await(() -> anyone.get(storeUrl + "/minio/health/cluster").status() == 200);
            stub.await(() -> stub.output().contains("Issuer"));
            String token = anyone.get("http://127.0.0.1:" + ports.get("9000") + "/demo-token?user=" + Site.ADMIN)
                    .expect(200)
                    .text();
            Api admin = new Api(anyone.url(), token, Site.ADMIN);
            JsonNode table = admin.createManaged(admin.newSchema() + ".trips").ok();
            String folder = table.required("storage_location").asString().substring("s3://lake/".length()) + "/";

            try (S3Client s3 = client(
                    storeUrl,
                    admin.vend(table.required("table_id").asString(), "READ_WRITE")
                            .ok())) {
                s3.putObject(put -> put.bucket("lake").key(folder + "note"), RequestBody.fromString("hello"));
                assertThat(s3.listObjectsV2(list -> list.bucket("lake").prefix(folder))
                                .contents())
                        .extracting(S3Object::key)
                        .contains(folder + "note", folder + "_delta_log/00000000000000000000.json");
            }
            assertThat(server.output()).doesNotContain("is unknown", "WARN", "ERROR");
        }
    }

    private static Child startStore(JsonNode service) {
        List<String> command = strings(service.required("entrypoint"));
        // Otherwise the replacements below would miss, and MinIO would listen on every address.
        assertThat(command.get(2)).contains("--address 0.0.0.0:", " /data");
        Path home = Scratch.folder("minio");
        Map<String, String> environment = environment(service);
        environment.put("HOME", home.toString());
        String script = command.get(2).replace("0.0.0.0", "127.0.0.1").replace(" /data", " \"$HOME\"/data");
        return Run.start(environment, command.get(0), command.get(1), script);
    }

    private static S3Client client(String endpoint, JsonNode vended) {
        JsonNode key = vended.required("aws_temp_credentials");
        return S3Client.builder()
                .endpointOverride(URI.create(endpoint))
                .region(Region.US_EAST_1)
                .forcePathStyle(true)
                .credentialsProvider(StaticCredentialsProvider.create(AwsSessionCredentials.create(
                        key.required("access_key_id").asString(),
                        key.required("secret_access_key").asString(),
                        key.required("session_token").asString())))
                .build();
    }
}
