package io.keydesk.cli.grantfile;

import io.keydesk.cli.http.Json;
import io.keydesk.cli.policy.PolicyClient;
import io.keydesk.cli.shell.CommandContext;
import io.keydesk.cli.shell.Securable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(description = "Writes a catalog's grants as YAML, for plan and apply.")
public final class ExportCommand implements Runnable {
    private final CommandContext context;

    @Parameters(paramLabel = "CATALOG")
    String catalog = "";

    enum Part {
        TAGS,
        POLICIES,
        OWNERS,
        GROUPS
    }

    @Option(
            names = "--with",
            split = ",",
            paramLabel = "PART",
            description = "Also tags, policies, owners or groups. Only an admin can read groups.")
    List<Part> parts = List.of();

    public ExportCommand(CommandContext context) {
        this.context = context;
    }

    @Override
    public void run() {
        // Privileges that agree in every other field share one entry of the file.
        Map<Map<String, Object>, List<String>> entries = new LinkedHashMap<>();
        for (PrivilegeGrant held : PrivilegeGrant.listIn(context.server(), catalog)) {
            entries.computeIfAbsent(entry(held), first -> new ArrayList<>())
                    .add(held.key().privilege());
        }
        List<Map<String, Object>> grants = new ArrayList<>();
        entries.forEach((entry, privileges) -> {
            Map<String, Object> whole = new LinkedHashMap<>(entry);
            whole.put("privileges", privileges);
            grants.add(whole);
        });
        Map<String, Object> file = new TreeMap<>(Map.of("catalog", catalog, "grants", grants));
        List<JsonNode> policies =
                parts.contains(Part.POLICIES) ? new PolicyClient(context.server()).listIn(catalog) : List.of();
        for (Part part : parts) {
            file.put(
                    part.name().toLowerCase(Locale.ROOT),
                    switch (part) {
                        case TAGS -> tags();
                        case POLICIES -> policyEntries(policies);
                        case OWNERS -> owners();
                        case GROUPS ->
                            groups(Stream.concat(
                                    grants.stream().map(entry -> String.valueOf(entry.get("principal"))),
                                    policies.stream().flatMap(PolicyPlan::principalsOf)));
                    });
        }
        DumpSettings style = DumpSettings.builder()
                .setDefaultFlowStyle(FlowStyle.BLOCK)
                .setIndicatorIndent(2)
                .setIndentWithIndicator(true)
                .setSplitLines(false)
                .build();
        context.print(file, out -> out.out().print(new Dump(style).dumpToString(file)));
    }

    private List<Map<String, Object>> tags() {
        return TagPlan.listIn(context.server(), catalog).stream()
                .map(tag -> {
                    Map<String, Object> entry = entryFor(Securable.of(tag));
                    Stream.of("column", "tag", "value")
                            .filter(field -> !Json.text(tag, field).isEmpty())
                            .forEach(field -> entry.put(field, Json.text(tag, field)));
                    return entry;
                })
                .toList();
    }

    private static List<Map<String, Object>> policyEntries(List<JsonNode> policies) {
        return policies.stream()
                .sorted(Comparator.comparing((JsonNode policy) -> Json.text(policy, "securable"))
                        .thenComparing(policy -> Json.text(policy, "name")))
                .map(policy -> {
                    Map<String, Object> entry = entryFor(Securable.of(policy));
                    for (String field : List.of(
                            "name",
                            "to",
                            "except",
                            "table_tag",
                            "row_filter",
                            "mask",
                            "columns",
                            "column_tag",
                            "comment")) {
                        if (policy.path(field).isString()) {
                            entry.put(field, Json.text(policy, field));
                        } else if (!policy.path(field).isEmpty()) {
                            entry.put(field, Json.texts(policy, field));
                        }
                    }
                    return entry;
                })
                .toList();
    }

    private List<Map<String, Object>> owners() {
        return OwnerPlan.listIn(context.server(), catalog).entrySet().stream()
                .map(owned -> {
                    Map<String, Object> entry = entryFor(owned.getKey());
                    entry.put("owner", owned.getValue());
                    return entry;
                })
                .toList();
    }

    /** Returns those of Keydesk's own groups that are named, or own something in the catalog. */
    private List<Map<String, Object>> groups(Stream<String> named) {
        Set<String> holders = Stream.concat(named, OwnerPlan.listIn(context.server(), catalog).values().stream())
                .collect(Collectors.toSet());
        holders.remove(PrivilegeGrant.EVERYONE);
        return context.server().scimList("/Groups").stream()
                .filter(group -> GroupPlan.isOwn(group) && holders.contains(Json.text(group, "displayName")))
                .sorted(Comparator.comparing(group -> Json.text(group, "displayName")))
                .map(group -> {
                    Map<String, Object> entry = new LinkedHashMap<>(Map.of("name", Json.text(group, "displayName")));
                    entry.put(
                            "members",
                            Json.list(group, "members").stream()
                                    .map(member -> Json.text(member, "display"))
                                    .sorted()
                                    .collect(Collectors.toCollection(ArrayList::new)));
                    return entry;
                })
                .toList();
    }

    private static Map<String, Object> entryFor(Securable object) {
        Map<String, Object> entry = new LinkedHashMap<>(Map.of("securable", object.name()));
        if (!object.type().equals(Securable.usualType(object.name()))) {
            entry.put("type", object.type());
        }
        return entry;
    }

    private static Map<String, Object> entry(PrivilegeGrant held) {
        Map<String, Object> entry = entryFor(held.key().object());
        entry.put("principal", held.key().principal());
        if (held.expiresAt() != null) {
            entry.put("expires_at", held.expiresAt().toString());
        }
        if (held.reason() != null) {
            entry.put("reason", held.reason());
        }
        return entry;
    }
}
