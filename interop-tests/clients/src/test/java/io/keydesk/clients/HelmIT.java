package io.keydesk.clients;

import static io.keydesk.rig.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.identitystub.IdentityStub;
import io.keydesk.rig.Api;
import io.keydesk.rig.Child;
import io.keydesk.rig.FilterWorker;
import io.keydesk.rig.Lake;
import io.keydesk.rig.Minio;
import io.keydesk.rig.Policies;
import io.keydesk.rig.Postgres;
import io.keydesk.rig.Site;
import io.keydesk.rig.Tools;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The chart, as far as it can be tried without a cluster. */
class HelmIT {
    private static final Path LEAST = Path.of("interop-tests/clients/src/test/resources/helm/least.yaml");
    private static final Path FULL = LEAST.resolveSibling("full.yaml");
    private static final Path UNUSUAL = LEAST.resolveSibling("unusual.yaml");

    @Test
    void itPassesLintWithTheValuesOfTheDocsToo(@TempDir Path folder) throws IOException {
        Path documented = Files.writeString(folder.resolve("values.yaml"), Manual.block("deployment.md", "Kubernetes"));
        for (Path values : List.of(LEAST, FULL, UNUSUAL, documented)) {
            assertThat(Chart.helm(0, "lint", values)).doesNotContain("funcMap fail");
        }
        assertThat(Chart.render(documented).text("Deployment", "/spec/replicas"))
                .isEqualTo("3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            replicaCount=2                                                             | H2 serves one replica
            autoscaling.enabled=true                                                   | H2 serves one replica
            replicaCount=2,database.url=jdbc:h2:/data/db                               | /database/url
            replicaCount=2,database.url=jdbc:postgresql://db/k                         | local default warehouse
            autoscaling.enabled=true,database.url=jdbc:postgresql://db/k               | local default warehouse
            storage.defaultRoot=/tmp/warehouse                                         | /storage/defaultRoot
            storage.defaultRoot=s3://lake/w                                            | needs an entry in storage.s3
            storage.defaultRoot=gs://lake/w,storage.s3[0].kms=false                    | needs an entry in storage.gcs
            storage.azure[0].account=acme,storage.azure[0].clientSecret=p              | clientSecret
            database.url=jdbc:postgresql://db/k?password=p                             | must not hold a password
            database.passwordSecret.name=db                                            | need database.url
            database.password=p                                                        | password
            storage.s3[0].secretAccessKey=p                                            | secretAccessKey
            extraEnv[0].name=SPRING_DATASOURCE_PASSWORD,extraEnv[0].value=p            | from a Secret
            extraEnv[0].name=SPRING_DATASOURCE_URL,extraEnv[0].value=u                 | must not set SPRING_DATASOURCE_URL
            extraEnv[0].name=KEYDESK_DATADIR,extraEnv[0].value=/tmp                    | must not set KEYDESK_DATADIR
            replicas=2                                                                 | replicas
            vending.ttl=soon                                                           | /vending/ttl
            autoscaling.minReplicas=9                                                  | must not exceed
            ingress.enabled=true                                                       | ingress.host is required
            serviceMonitor.enabled=true                                                | clientSecret.name is required
            filterWorker.enabled=true                                                  | filterWorker.clientSecret.name is required
            filterWorker.clientSecret.secret=p                                         | /filterWorker/clientSecret
            filterWorker.replicaCount=-1                                               | /filterWorker/replicaCount
            filterWorker.extraArgs={--once}                                            | must not have --once
            filterWorker.extraEnv[0].name=KEYDESK_URL,filterWorker.extraEnv[0].value=u | filterWorker.extraEnv must not set KEYDESK_URL
            """)
    void itRefuses(String set, String reason) {
        // Helm 3 writes a value's path with periods.
        assertThat(Chart.helm(1, "template", LEAST, set))
                .containsPattern(reason.replaceFirst("^/", "").replace('/', '.'));
    }

    @Test
    void itAsksForWhatHasNoDefault() {
        Path defaults = Path.of("helm/values.yaml");
        assertThat(Chart.helm(1, "template", defaults)).contains("auth.issuers is required");
        assertThat(Chart.helm(
                        1,
                        "template",
                        defaults,
                        "auth.issuers[0].url=https://login.example.com",
                        "auth.issuers[0].audiences={keydesk}"))
                .contains("auth.admins is required");
        assertThat(Chart.helm(1, "template", FULL, "resources.requests.cpu=null"))
                .contains("needs resources.requests.cpu");
    }

    @Test
    void localStateGetsAVolumeAndOnePodAtATime() {
        for (Chart chart : List.of(
                Chart.render(LEAST),
                Chart.render(LEAST, "database.url=jdbc:postgresql://db/k"),
                Chart.render(LEAST, "storage.defaultRoot=s3://lake/w", "storage.s3[0].region=eu-west-1"))) {
            assertThat(chart.objects())
                    .containsOnlyKeys("Deployment", "Service", "ServiceAccount", "PersistentVolumeClaim");
            assertThat(chart.text("Deployment", "/spec/strategy/type")).isEqualTo("Recreate");
            assertThat(chart.volume(chart.environment(Map.of()).get("KEYDESK_DATA_DIR"))
                            .at("/persistentVolumeClaim/claimName"))
                    .isEqualTo(chart.at("PersistentVolumeClaim", "/metadata/name"));
        }
        Chart adopted = Chart.render(LEAST, "persistence.existingClaim=mine");
        assertThat(adopted.objects()).doesNotContainKey("PersistentVolumeClaim");
        assertThat(adopted.volume("/data")
                        .at("/persistentVolumeClaim/claimName")
                        .asString())
                .isEqualTo("mine");
    }

    @Test
    void otherStoresGetTheirSettingsAndSecrets() {
        Chart chart = Chart.render(
                LEAST,
                "storage.defaultRoot=gs://lake/w",
                "storage.gcs[0].buckets={lake}",
                "storage.gcs[0].credentialsSecret.name=google",
                "storage.azure[0].account=acme",
                "storage.azure[0].tenantId=t",
                "storage.azure[0].clientId=c",
                "storage.azure[0].clientSecret.name=entra",
                "storage.s3[0].access=signing");
        assertThat(chart.environment(Map.of("entra/client-secret", "s")))
                .containsAllEntriesOf(Map.of(
                        "KEYDESK_STORAGE_AZURE_0_ACCOUNT",
                        "acme",
                        "KEYDESK_STORAGE_AZURE_0_CLIENT_SECRET",
                        "s",
                        "KEYDESK_STORAGE_S3_0_ACCESS",
                        "signing",
                        "KEYDESK_STORAGE_GCS_0_BUCKETS",
                        "lake",
                        "KEYDESK_STORAGE_GCS_0_CREDENTIALS_FILE",
                        "/secrets/gcs-0/credentials.json"));
        assertThat(chart.volume("/secrets/gcs-0").at("/secret/secretName").asString())
                .isEqualTo("google");
    }

    @Test
    void zeroIsASetting() {
        Chart chart = Chart.render(LEAST, "replicaCount=0", "cache.maxSize=0");
        assertThat(chart.text("Deployment", "/spec/replicas")).isEqualTo("0");
        assertThat(chart.environment(Map.of())).containsEntry("KEYDESK_CACHE_MAX_SIZE", "0");
    }

    @Test
    void theObjectsOfAFullInstallationFitTogether() {
        Chart chart = Chart.render(FULL);
        assertThat(chart.objects())
                .containsOnlyKeys(
                        "Deployment",
                        "Service",
                        "ServiceAccount",
                        "PodDisruptionBudget",
                        "HorizontalPodAutoscaler",
                        "Ingress",
                        "ServiceMonitor");
        assertThat(chart.at("Deployment", "/spec").has("replicas")).isFalse();
        assertThat(chart.text("Deployment", "/spec/strategy/rollingUpdate/maxUnavailable"))
                .isEqualTo("0");
        for (JsonNode selector : List.of(
                chart.at("Deployment", "/spec/selector/matchLabels"),
                chart.at("Service", "/spec/selector"),
                chart.at("PodDisruptionBudget", "/spec/selector/matchLabels"))) {
            assertThat(chart.at("Deployment", "/spec/template/metadata/labels").properties())
                    .containsAll(selector.properties());
        }
        assertThat(chart.at("Service", "/metadata/labels").properties())
                .containsAll(
                        chart.at("ServiceMonitor", "/spec/selector/matchLabels").properties());
        assertThat(chart.at("HorizontalPodAutoscaler", "/spec/scaleTargetRef/name"))
                .isEqualTo(chart.at("Deployment", "/metadata/name"));
        assertThat(chart.at("Ingress", "/spec/rules/0/http/paths/0/backend/service/name"))
                .isEqualTo(chart.at("Service", "/metadata/name"));
        assertThat(chart.text("ServiceMonitor", "/spec/endpoints/0/oauth2/tokenUrl"))
                .startsWith("http://keydesk.data.svc:80/");
        assertThat(chart.pod().required("serviceAccountName")).isEqualTo(chart.at("ServiceAccount", "/metadata/name"));
        assertThat(chart.at("ServiceAccount", "/metadata/annotations").propertyNames())
                .contains("eks.amazonaws.com/role-arn");
    }

    @Test
    void thePodIsLockedDownAndHasTimeToDrain() {
        Chart chart = Chart.render(LEAST, "shutdown.delaySeconds=20", "shutdown.drainSeconds=90");
        assertThat(chart.pod().required("enableServiceLinks").booleanValue()).isFalse();
        assertThat(chart.container()
                        .requiredAt("/securityContext/readOnlyRootFilesystem")
                        .booleanValue())
                .isTrue();
        assertThat(chart.volume("/tmp").has("emptyDir")).isTrue();
        assertThat(chart.environment(Map.of())).containsEntry("SPRING_LIFECYCLE_TIMEOUT_PER_SHUTDOWN_PHASE", "90s");
        assertThat(chart.container()
                        .requiredAt("/lifecycle/preStop/exec/command/1")
                        .stringValue())
                .isEqualTo("20");
        assertThat(chart.pod().required("terminationGracePeriodSeconds").intValue())
                .isGreaterThan(110);
    }

    @Test
    void workersAreSelectedOnlyByTheirOwnDeployment() {
        Chart chart = Chart.render(UNUSUAL);
        Set<Map.Entry<String, JsonNode>> labels =
                chart.at(Chart.WORKERS, "/spec/template/metadata/labels").properties();
        JsonNode ownSelector = chart.at(Chart.WORKERS, "/spec/selector/matchLabels");
        assertThat(labels).containsAll(ownSelector.properties());
        assertThat(List.of(
                        chart.at("Deployment", "/spec/selector/matchLabels"),
                        chart.at("Service", "/spec/selector"),
                        chart.at("PodDisruptionBudget", "/spec/selector/matchLabels")))
                .noneMatch(selector -> labels.containsAll(selector.properties()));
        assertThat(chart.at("Deployment", "/spec/template/metadata/labels")
                        .properties()
                        .containsAll(ownSelector.properties()))
                .isFalse();
    }

    @Test
    void workersHaveTheirOwnValuesAndNoneOfTheServersAccess() {
        Chart chart = Chart.render(UNUSUAL);
        Chart workers = chart.workers();
        assertThat(workers.text("Deployment", "/spec/replicas")).isEqualTo("3");
        assertThat(workers.container().required("image").asString()).isEqualTo("registry.example.com/data/copier:7");
        assertThat(workers.container().required("args").valueStream().map(JsonNode::stringValue))
                .startsWith("--check-every", "30");
        assertThat(workers.container().requiredAt("/resources/limits/memory").asString())
                .isEqualTo("8Gi");
        assertThat(workers.pod().requiredAt("/nodeSelector/pool").asString()).isEqualTo("batch");
        assertThat(workers.environment(Map.of("copier/id", "i", "copier/secret", "s")))
                .containsOnlyKeys(
                        "KEYDESK_URL",
                        "KEYDESK_CLIENT_ID",
                        "KEYDESK_CLIENT_SECRET",
                        "SPARK_LOCAL_HOSTNAME",
                        "JDK_JAVA_OPTIONS")
                .containsEntry("KEYDESK_URL", "http://keydesk.data.svc:443")
                .containsEntry("KEYDESK_CLIENT_ID", "i")
                .containsEntry("KEYDESK_CLIENT_SECRET", "s");
        assertThat(workers.pod().has("serviceAccountName")).isFalse();
        assertThat(workers.container().required("securityContext"))
                .isEqualTo(chart.container().required("securityContext"));
        assertThat(workers.volume("/tmp").has("emptyDir")).isTrue();
        assertThat(workers.volume("/trust").has("configMap")).isTrue();
    }

    @Test
    @Tag("soak")
    void aWorkerBuildsACopyWithTheManualsValues(@TempDir Path folder) throws IOException {
        Chart workers = Chart.render(Files.writeString(
                        folder.resolve("values.yaml"),
                        Manual.block("deployment.md", "Kubernetes") + Manual.block("deployment.md", "Filter workers")))
                .workers();
        assertThat(workers.container().required("image").asString()).startsWith("YOUR-REGISTRY/keydesk-filter-worker:");
        Image image = new Image("filter-worker");
        assertThat(image.user())
                .startsWith(
                        workers.pod().requiredAt("/securityContext/runAsUser").asString() + ":");

        Site site = new Site(Child.freePort());
        try (Child server = site.start(Path.of("catalog-server/target/catalog-server.jar"))) {
            Api admin = site.admin();
            String table = admin.newSchema() + ".trips";
            admin.createManaged(table).ok();
            new Policies(admin).set(table, "positive", "row_filter", "id > 0").ok();
            FilterWorker service = FilterWorker.register(site);
            Map<String, String> environment = workers.environment(Map.of(
                    "keydesk-filter-worker/client_id",
                    service.clientId(),
                    "keydesk-filter-worker/client_secret",
                    service.clientSecret()));
            environment.put("KEYDESK_URL", site.url());
            environment.put("JDK_JAVA_OPTIONS", "-XX:MaxRAM=2g -XX:TieredStopAtLevel=1");
            try (Child worker = image.run(
                    environment,
                    workers.container()
                            .required("args")
                            .valueStream()
                            .map(JsonNode::stringValue)
                            .toList())) {
                String copy = FilterWorker.awaitCopy(admin, admin, table)
                        .required("url")
                        .asString();
                assertThat(Lake.file(copy)).isDirectoryContaining("glob:**.parquet");
                assertThat(worker.output() + server.output()).doesNotContain("ERROR", service.clientSecret());
            }
        }
    }

    @Test
    @Tag("soak")
    void theServerRunsOnTheRenderedEnvironment(@TempDir Path folder) throws IOException {
        Minio minio = Tools.need("MinIO", Minio.start());
        IdentityStub identity = Site.newIdentityProvider(0);
        Chart chart = Chart.render(Files.writeString(
                folder.resolve("values.yaml"),
                Files.readString(FULL)
                        .replace("http://127.0.0.1:1/identity", identity.url())
                        .replace("http://127.0.0.1:1/store", minio.url())
                        .replace(
                                "jdbc:postgresql://127.0.0.1:1/database",
                                Tools.need("PostgreSQL", Postgres.start()).url())));
        Image image = Image.lastStage();
        assertThat(image.user())
                .startsWith(chart.pod().requiredAt("/securityContext/runAsUser").asString() + ":");
        Map<String, String> environment = chart.environment(Map.of(
                "database/password",
                "unchecked",
                "store/id",
                "keydesk-root",
                "store/secret-access-key",
                minio.rootSecret()));
        assertThat(environment)
                .containsEntry(
                        "SERVER_PORT",
                        chart.container().requiredAt("/ports/0/containerPort").asString());

        int port = Child.freePort();
        try (Child server = image.serve(environment, port)) {
            Api anyone = new Api("http://127.0.0.1:" + port, null, "");
            for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
                anyone.get(anyone.url()
                                + chart.container()
                                        .requiredAt("/" + probe + "/httpGet/path")
                                        .asString())
                        .ok();
            }
            Api admin = new Api(
                    anyone.url(),
                    identity.tokens()
                            .accessToken(identity.tokens().claims(Site.ADMIN).claim("teams", List.of("ops"))),
                    Site.ADMIN);
            assertThat(admin.get(Api.USERS).each("Resources", "userName"))
                    .containsExactlyInAnyOrder(Site.ADMIN, "$(SERVER_PORT)$$@example.com");
            admin.post(Api.GROUPS, json("displayName", "ops")).expect(201);
            assertThat(admin.get(Api.ME).each("groups", "display")).contains("ops");
            assertKeysComeFrom(minio, admin);
            assertTheMonitorCanSignIn(chart, admin, anyone);
            assertThat(server.output()).doesNotContain("is unknown", "WARN", "ERROR", minio.rootSecret());
        }
    }

    private static void assertKeysComeFrom(Minio minio, Api admin) {
        String id = admin.createManaged(admin.newSchema() + ".trips")
                .ok()
                .required("table_id")
                .asString();
        assertThat(minio.keys("warehouse/")).anyMatch(key -> key.contains(id + "/_delta_log/"));
        Instant expiry = Instant.ofEpochMilli(
                admin.vend(id, "READ").ok().required("expiration_time").asLong());
        assertThat(Duration.between(Instant.now(), expiry)).isBetween(Duration.ofMinutes(18), Duration.ofMinutes(21));
    }

    private static void assertTheMonitorCanSignIn(Chart chart, Api admin, Api anyone) {
        JsonNode service = admin.post(Api.OWN + "/service-principals", json("name", "prometheus"))
                .ok();
        JsonNode token = anyone.form(
                        URI.create(chart.text("ServiceMonitor", "/spec/endpoints/0/oauth2/tokenUrl"))
                                .getPath(),
                        "grant_type=client_credentials&client_id="
                                + service.required("client_id").asString() + "&client_secret="
                                + Api.encode(service.required("client_secret").asString()))
                .ok();
        assertThat(token.required("expires_in").asLong()).isBetween(7100L, 7200L);
        Api monitor = new Api(anyone.url(), token.required("access_token").asString(), "prometheus");
        monitor.get(anyone.url() + chart.text("ServiceMonitor", "/spec/endpoints/0/path"))
                .expect(200);
    }
}
