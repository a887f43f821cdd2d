package io.keydesk.cli.grantfile;

import static io.keydesk.cli.grantfile.YamlReader.line;
import static io.keydesk.cli.grantfile.YamlReader.optional;
import static java.util.Objects.requireNonNull;

import io.keydesk.cli.http.CommandException;
import io.keydesk.cli.http.Json;
import io.keydesk.cli.shell.Securable;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import tools.jackson.databind.node.ObjectNode;

/** Holds what a grants file says, with the line of each part. */
final class GrantFile {
    /** This record is one privilege as the file spells it, with the line of each part. The expiry and reason are null if absent. */
    record Entry(
            Securable object,
            String principal,
            String privilege,
            @Nullable Instant expiresAt,
            @Nullable String reason,
            int objectLine,
            int principalLine,
            int privilegeLine) {}

    /** The column is null for a tag on the object itself, and the value is empty if the tag has none. */
    record TagEntry(Securable object, @Nullable String column, String key, String value, int line) {}

    /** The fields are those that the API takes for a policy. */
    record PolicyEntry(Securable object, String name, ObjectNode fields, int line) {}

    record GroupEntry(String name, Map<String, Integer> lineByMember, int line) {}

    private final YamlReader yaml;
    private final String catalog;
    private final int catalogLine;
    private final List<Entry> entries = new ArrayList<>();
    private final Optional<List<TagEntry>> tags;
    private final Optional<List<PolicyEntry>> policies;
    private final List<Entry> owners;
    private final List<GroupEntry> groups;

    /** @param name is the path of the file, or "-" for standard input */
    GrantFile(String name, InputStream standardInput) {
        this.yaml = new YamlReader(name);
        Node root = yaml.parse(standardInput)
                .orElseThrow(() -> errorAt(1, "The file is empty: keydesk export writes one to start from."));
        Map<String, Node> top =
                yaml.fields(root, List.of("catalog", "grants"), List.of("tags", "policies", "owners", "groups"));
        this.catalog = yaml.text(requireNonNull(top.get("catalog")));
        this.catalogLine = line(requireNonNull(top.get("catalog")));
        yaml.items(top, "grants").forEach(this::read);
        this.tags = Optional.of(
                        yaml.items(top, "tags").stream().map(this::readTag).toList())
                .filter(listed -> top.containsKey("tags"));
        this.policies = Optional.of(yaml.items(top, "policies").stream()
                        .map(this::readPolicy)
                        .toList())
                .filter(listed -> top.containsKey("policies"));
        this.owners = yaml.items(top, "owners").stream().map(this::readOwner).toList();
        this.groups = yaml.items(top, "groups").stream().map(this::readGroup).toList();
    }

    /** Returns empty if the file says nothing about tags. */
    Optional<List<TagEntry>> tags() {
        return tags;
    }

    /** Returns empty if the file says nothing about policies. */
    Optional<List<PolicyEntry>> policies() {
        return policies;
    }

    /** Returns each owner as if it were granted MANAGE. */
    List<Entry> owners() {
        return owners;
    }

    List<GroupEntry> groups() {
        return groups;
    }

    /** Asks the server something for one line, which a refusal then names. */
    <T> T at(int line, Supplier<T> question) {
        try {
            return question.get();
        } catch (CommandException e) {
            throw errorAt(line, e.getMessage());
        }
    }

    void checkInCatalog(Securable object, String catalogName, int line) {
        Securable top =
                object.ancestors().isEmpty() ? object : object.ancestors().get(0);
        if (!top.type().equals("catalog") || !top.name().equalsIgnoreCase(catalogName)) {
            throw errorAt(line, "The file is for catalog " + catalogName + ", in which " + object + " does not lie.");
        }
    }

    String catalog() {
        return catalog;
    }

    int catalogLine() {
        return catalogLine;
    }

    List<Entry> entries() {
        return entries;
    }

    String messageAt(int line, String message) {
        return yaml.messageAt(line, message);
    }

    CommandException errorAt(int line, String message) {
        return yaml.errorAt(line, message);
    }

    private void read(Node entry) {
        Map<String, Node> fields = yaml.fields(
                entry, List.of("securable", "principal", "privileges"), List.of("type", "expires_at", "reason"));

        Node object = requireNonNull(fields.get("securable"));
        Node principal = requireNonNull(fields.get("principal"));
        Node privileges = requireNonNull(fields.get("privileges"));
        Securable securable = securable(fields);
        Instant end = optional(fields, "expires_at").map(yaml::time).orElse(null);
        String reason = optional(fields, "reason").map(yaml::text).orElse(null);
        List<Node> listed = privileges instanceof SequenceNode several ? several.getValue() : List.of(privileges);
        for (Node privilege : listed) {
            for (String one : yaml.text(privilege).split(",", -1)) {
                entries.add(new Entry(
                        securable,
                        yaml.text(principal),
                        one.replaceAll("[\\s\\h]+", " "),
                        end,
                        reason,
                        line(object),
                        line(principal),
                        line(privilege)));
            }
        }
    }

    private Securable securable(Map<String, Node> fields) {
        return Securable.of(
                optional(fields, "type").map(yaml::text).orElse(null),
                yaml.text(requireNonNull(fields.get("securable"))));
    }

    private TagEntry readTag(Node entry) {
        Map<String, Node> fields = yaml.fields(entry, List.of("securable", "tag"), List.of("type", "column", "value"));
        String value = optional(fields, "value").map(yaml::verbatim).orElse("");
        return new TagEntry(
                securable(fields),
                optional(fields, "column").map(yaml::text).orElse(null),
                yaml.text(requireNonNull(fields.get("tag"))),
                value,
                line(entry));
    }

    private PolicyEntry readPolicy(Node entry) {
        Map<String, Node> fields = yaml.fields(
                entry,
                List.of("securable", "name"),
                List.of("type", "to", "except", "table_tag", "row_filter", "mask", "columns", "column_tag", "comment"));
        ObjectNode policy = Json.object(
                "comment", optional(fields, "comment").map(yaml::verbatim).orElse(null));
        for (String key : List.of("to", "except", "columns")) {
            optional(fields, key).ifPresent(node -> policy.set(key, Json.of(yaml.names(node))));
        }
        for (String key : List.of("table_tag", "column_tag")) {
            // With a no-break space at its edge, a tag would match nothing, and the policy would hide nothing.
            optional(fields, key)
                    .ifPresent(node -> policy.put(key, yaml.text(node).replaceAll("^\\h+|\\h+$", "")));
        }
        // YAML takes the mask NULL for no value. A filter or mask that counted as absent would show what it was meant
        // to hide.
        for (String key : List.of("row_filter", "mask")) {
            Optional.ofNullable(fields.get(key)).ifPresent(node -> policy.put(key, yaml.text(node)));
        }
        return new PolicyEntry(securable(fields), yaml.text(requireNonNull(fields.get("name"))), policy, line(entry));
    }

    private Entry readOwner(Node entry) {
        Map<String, Node> fields = yaml.fields(entry, List.of("securable", "owner"), List.of("type"));
        Node owner = requireNonNull(fields.get("owner"));
        return new Entry(
                securable(fields), yaml.text(owner), "MANAGE", null, null, line(entry), line(owner), line(entry));
    }

    private GroupEntry readGroup(Node entry) {
        Map<String, Node> fields = yaml.fields(entry, List.of("name", "members"), List.of());
        Map<String, Integer> members = new LinkedHashMap<>();
        yaml.items(fields, "members").forEach(member -> members.put(yaml.text(member), line(member)));
        return new GroupEntry(yaml.text(requireNonNull(fields.get("name"))), members, line(entry));
    }
}
