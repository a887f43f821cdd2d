package io.keydesk.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import io.keydesk.rig.Child;
import io.keydesk.rig.Run;
import io.keydesk.rig.Scratch;
import io.keydesk.rig.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Gives the chart's objects to a real API server, in namespaces that enforce the restricted pod security standard. */
@Tag("soak")
class KubernetesIT {
    private static final Path LEAST = Path.of("interop-tests/clients/src/test/resources/helm/least.yaml");
    private static final Path FULL = LEAST.resolveSibling("full.yaml");
    private static final Path UNUSUAL = LEAST.resolveSibling("unusual.yaml");

    private static KubernetesApi cluster;

    private final String namespace = cluster.newRestrictedNamespace();

    /** The Prometheus Operator is not here. This definition of its kind takes any fields, so only a monitor's metadata is checked. */
    @BeforeAll
    static void start() throws IOException, GeneralSecurityException {
        cluster = new KubernetesApi();
        cluster.post(
                        "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
                        JsonMapper.shared().readTree("""
                {"metadata": {"name": "servicemonitors.monitoring.coreos.com"},
                 "spec": {"group": "monitoring.coreos.com", "scope": "Namespaced",
                          "names": {"kind": "ServiceMonitor", "plural": "servicemonitors"},
                          "versions": [{"name": "v1", "served": true, "storage": true,
                                        "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}]}}
                """))
                .expect(201);
        Child.until(() ->
                cluster.get("/apis/monitoring.coreos.com/v1/servicemonitors").status() == 200);
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    private static Path documented() throws IOException {
        return Files.writeString(
                Scratch.folder("values").resolve("values.yaml"), Manual.block("deployment.md", "Kubernetes"));
    }

    static Stream<Arguments> variants() throws IOException {
        return Stream.of(
                argumentSet("H2 on a new volume", Chart.render(LEAST)),
                argumentSet(
                        "H2 on an existing volume, stopped",
                        Chart.render(LEAST, "persistence.existingClaim=mine", "replicaCount=0")),
                argumentSet(
                        "PostgreSQL with a local warehouse",
                        Chart.render(LEAST, "database.url=jdbc:postgresql://a\\,b/keydesk")),
                argumentSet(
                        "no account of its own",
                        Chart.render(LEAST, "serviceAccount.create=false", "service.type=NodePort")),
                argumentSet("the manual's replicas", Chart.render(documented())),
                argumentSet("an autoscaler, an ingress and a monitor", Chart.render(FULL)),
                argumentSet("no disruption budget", Chart.render(FULL, "disruptionBudget.enabled=false")),
                argumentSet("all other values", Chart.render(UNUSUAL)),
                argumentSet(
                        "all other values, with a volume",
                        Chart.render(UNUSUAL, "replicaCount=1", "storage.defaultRoot=")));
    }

    /** No controller runs here, and the standard is enforced only on pods. So the test makes the pod that a controller would. */
    private static ObjectNode podOf(JsonNode deployment) {
        ObjectNode pod = (ObjectNode) deployment.requiredAt("/spec/template").deepCopy();
        pod.put("apiVersion", "v1").put("kind", "Pod").withObject("/metadata").put("generateName", "keydesk-");
        return pod;
    }

    private void assertAccepted(JsonNode object) {
        assertThat(cluster.create(namespace, object).expect(201).headers().allValues("Warning"))
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("variants")
    void everyObjectAndThePodAreAcceptedWithoutAWarning(Chart chart) {
        chart.objects().values().forEach(this::assertAccepted);
        chart.objects().values().stream()
                .filter(object -> object.required("kind").asString().equals("Deployment"))
                .forEach(deployment -> assertAccepted(podOf(deployment)));
    }

    @Test
    void aPodThatBreaksTheStandardIsRefusedWhileItsDeploymentOnlyWarns() {
        JsonNode deployment = Chart.render(
                        LEAST,
                        "serviceAccount.create=false",
                        "extraVolumes[0].name=node",
                        "extraVolumes[0].hostPath.path=/srv")
                .at("Deployment", "");
        assertThat(cluster.create(namespace, deployment).expect(201).headers().allValues("Warning"))
                .singleElement()
                .asString()
                .contains("restricted", "hostPath");
        cluster.create(namespace, podOf(deployment)).refused(403, "violates PodSecurity", "hostPath");
    }

    /** The weaker baseline standard would take each of these pods. */
    @Test
    void thePodNeedsEachOfItsSecuritySettings() {
        JsonNode deployment = Chart.render(LEAST, "serviceAccount.create=false").at("Deployment", "");
        Map.of(
                        "/spec/securityContext", List.of("runAsNonRoot", "seccompProfile"),
                        "/spec/containers/0/securityContext", List.of("allowPrivilegeEscalation", "capabilities"))
                .forEach((context, settings) -> settings.forEach(setting -> {
                    ObjectNode pod = podOf(deployment);
                    pod.withObject(context).remove(setting);
                    cluster.create(namespace, pod).refused(403, "violates PodSecurity", setting);
                }));
    }

    @Test
    void anUnknownFieldAndAnInvalidValueAreRefused() {
        cluster.create(namespace, Chart.render(LEAST, "tolerations[0].kee=spot").at("Deployment", ""))
                .refused(400, "unknown field", "kee");
        cluster.create(
                        namespace,
                        Chart.render(LEAST, "resources.requests.memory=2Gi").at("Deployment", ""))
                .refused(422, "memory limit");
    }

    /** An upgrade would fail on a field that may not change, such as a selector. */
    @Test
    void helmInstallsUpgradesAndUninstallsIt() throws IOException {
        for (Path values : List.of(LEAST, documented(), FULL, UNUSUAL, LEAST)) {
            assertThat(helm(
                            "upgrade",
                            "--install",
                            "keydesk",
                            Run.project("helm"),
                            "--values=" + values.toAbsolutePath()))
                    .contains("STATUS: deployed")
                    .doesNotContainIgnoringCase("warning");
        }
        String deployment = "/apis/apps/v1/namespaces/" + namespace + "/deployments/keydesk";
        assertThat(cluster.get(deployment)
                        .ok()
                        .requiredAt("/spec/strategy/type")
                        .asString())
                .isEqualTo("Recreate");

        helm("uninstall", "keydesk");
        cluster.get(deployment).expect(404);
        assertThat(cluster.get("/api/v1/namespaces/" + namespace + "/persistentvolumeclaims/keydesk")
                        .ok()
                        .required("metadata")
                        .propertyNames())
                .doesNotContain("deletionTimestamp");
    }

    private String helm(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Tools.need("Helm", Child.program("helm")).toString()));
        command.addAll(List.of(arguments));
        command.addAll(List.of("--namespace=" + namespace, "--kubeconfig=" + cluster.kubeconfig()));
        return Run.expect(
                0, Map.of("KUBECACHEDIR", Scratch.folder("kube-cache").toString()), command.toArray(String[]::new));
    }
}
