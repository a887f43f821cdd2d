package io.keydesk.clients;

import static java.util.Objects.requireNonNull;

import io.keydesk.rig.Child;
import io.keydesk.rig.Run;
import io.keydesk.rig.Tools;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What the Helm chart renders, by kind. The Deployment of the filter workers is under {@value #WORKERS}. */
record Chart(Map<String, JsonNode> objects) {
    static final String WORKERS = "Workers";

    private static final Pattern EXPANSION = Pattern.compile("\\$\\$|\\$\\((\\w+)\\)");

    /** @param sets each as for {@code --set} */
    static Chart render(Path values, String... sets) {
        LoaderOptions strict = new LoaderOptions();
        strict.setAllowDuplicateKeys(false);
        Map<String, JsonNode> objects = new HashMap<>();
        for (Object document : new Yaml(strict).loadAll(helm(0, "template", values, sets))) {
            JsonNode object = JsonMapper.shared().valueToTree(document);
            String kind = object.requiredAt("/metadata/name").asString().endsWith("-filter-worker")
                    ? WORKERS
                    : object.required("kind").asString();
            if (objects.put(kind, object) != null) {
                throw new AssertionError("The chart has more than one " + kind);
            }
        }
        return new Chart(objects);
    }

    /** Returns the output of a command that must end with this status. */
    static String helm(int status, String verb, Path values, String... sets) {
        List<String> command = new ArrayList<>(List.of(
                Tools.need("Helm", Child.program("helm")).toString(),
                verb,
                verb.equals("lint") ? "--strict" : "keydesk",
                Run.project("helm"),
                "--namespace=data",
                "--values=" + values.toAbsolutePath()));
        for (String set : sets) {
            command.add("--set=" + set);
        }
        return Run.expect(status, Map.of("KUBECONFIG", "no-cluster"), command.toArray(String[]::new));
    }

    /** A chart whose pod, container, volumes and environment are those of the filter workers. */
    Chart workers() {
        return new Chart(Map.of("Deployment", at(WORKERS, "")));
    }

    JsonNode at(String kind, String pointer) {
        return requireNonNull(objects.get(kind), kind).requiredAt(pointer);
    }

    String text(String kind, String pointer) {
        return at(kind, pointer).asString();
    }

    JsonNode pod() {
        return at("Deployment", "/spec/template/spec");
    }

    JsonNode container() {
        return pod().requiredAt("/containers/0");
    }

    /** The volume that is mounted at a path. */
    JsonNode volume(String path) {
        return find(
                pod().required("volumes"),
                "name",
                find(container().required("volumeMounts"), "mountPath", path)
                        .required("name")
                        .asString());
    }

    private static JsonNode find(JsonNode list, String field, String value) {
        return list.valueStream()
                .filter(item -> item.required(field).asString().equals(value))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No " + field + " " + value + " in " + list));
    }

    /**
     * The container's environment, as Kubernetes makes it.
     *
     * @param secrets values by NAME/KEY
     */
    Map<String, String> environment(Map<String, String> secrets) {
        Map<String, String> environment = new HashMap<>();
        for (JsonNode entry : container().required("env")) {
            String value;
            if (entry.has("value")) {
                value = EXPANSION
                        .matcher(entry.required("value").stringValue())
                        .replaceAll(found -> Matcher.quoteReplacement(
                                found.group(1) == null
                                        ? "$"
                                        : environment.getOrDefault(found.group(1), found.group())));
            } else if (entry.at("/valueFrom/fieldRef/fieldPath").asString("").equals("status.podIP")) {
                value = "127.0.0.1";
            } else {
                JsonNode reference = entry.requiredAt("/valueFrom/secretKeyRef");
                String key = reference.required("name").asString() + "/"
                        + reference.required("key").asString();
                value = requireNonNull(secrets.get(key), key);
            }
            environment.put(entry.required("name").asString(), value);
        }
        return environment;
    }
}
