package io.keydesk.cli.grantfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.keydesk.cli.http.CommandException;
import io.keydesk.cli.http.Json;
import io.keydesk.cli.shell.Securable;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.databind.node.ObjectNode;

/**
 * This class reads a grants file. It works on YAML nodes and not on values, so that each part has a line, and a name
 * such as 007 stays text.
 */
final class GrantFile {
    private static final String STANDARD_INPUT = "-";
    private static final Pattern MISPLACED_NO_BREAK_SPACE = Pattern.compile("[ -]*(?:\\w+:)?\\xA0");
    private static final Pattern TIME = Pattern.compile(
            "(?<date>\\d{4}-\\d\\d-\\d\\d)(?:[T ](?<clock>[\\d:.,]+) ?(?<zone>Z|UTC|GMT|[+-]\\d\\d[\\d:]*))?");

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

    private final String name;
    private final String catalog;
    private final int catalogLine;
    private final List<Entry> entries = new ArrayList<>();
    private final Optional<List<TagEntry>> tags;
    private final Optional<List<PolicyEntry>> policies;
    private final List<Entry> owners;
    private final List<GroupEntry> groups;

    /** @param name is the path of the file, or {@value #STANDARD_INPUT} for standard input */
    GrantFile(String name, InputStream standardInput) {
        this.name = name;
        Node root = parse(standardInput)
                .orElseThrow(() -> errorAt(1, "The file is empty: keydesk export writes one to start from."));
        Map<String, Node> top =
                fields(root, List.of("catalog", "grants"), List.of("tags", "policies", "owners", "groups"));
        this.catalog = text(requireNonNull(top.get("catalog")));
        this.catalogLine = line(requireNonNull(top.get("catalog")));
        items(top, "grants").forEach(this::read);
        this.tags = Optional.of(items(top, "tags").stream().map(this::readTag).toList())
                .filter(listed -> top.containsKey("tags"));
        this.policies = Optional.of(
                        items(top, "policies").stream().map(this::readPolicy).toList())
                .filter(listed -> top.containsKey("policies"));
        this.owners = items(top, "owners").stream().map(this::readOwner).toList();
        this.groups = items(top, "groups").stream().map(this::readGroup).toList();
    }

    /** Returns no items if the key is missing. */
    private List<Node> items(Map<String, Node> fields, String key) {
        Node node = fields.get(key);
        if (node != null && !(node instanceof SequenceNode)) {
            throw errorAt(line(node), key + " must be a list, which is [] if it is to be empty.");
        }
        return node instanceof SequenceNode list ? list.getValue() : List.of();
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
        return name + ", line " + line + ": " + message;
    }

    CommandException errorAt(int line, String message) {
        return new CommandException(messageAt(line, message));
    }

    private Optional<Node> parse(InputStream standardInput) {
        byte[] content = readBytes(standardInput);
        try {
            return new Compose(LoadSettings.builder()
                            .setSchema(new CoreSchema())
                            .setCodePointLimit(Integer.MAX_VALUE)
                            .setMaxAliasesForCollections(Integer.MAX_VALUE)
                            .build())
                    .composeInputStream(new ByteArrayInputStream(content));
        } catch (MarkedYamlEngineException e) {
            checkNoBreakSpaces(content, line(e.getProblemMark()));
            String problem = Stream.of(e.getContext(), e.getProblem())
                    .filter(Objects::nonNull)
                    .collect(joining(", "));
            throw errorAt(line(e.getProblemMark()), "This is not valid YAML: " + problem.strip() + ".");
        } catch (YamlEngineException e) {
            if (e.getCause() instanceof CharacterCodingException) {
                throw new CommandException(name + " is not in UTF-8: save it in that encoding.");
            }
            throw new CommandException(name + " cannot be read as YAML: " + CommandException.rootMessage(e) + ".");
        }
    }

    private byte[] readBytes(InputStream standardInput) {
        try {
            return name.equals(STANDARD_INPUT) ? standardInput.readAllBytes() : Files.readAllBytes(Path.of(name));
        } catch (IOException e) {
            throw new CommandException("Cannot open the file " + name + ".");
        }
    }

    /** Text from a web page can have no-break spaces. YAML takes them for letters, and then fails on a later line for another reason. */
    private void checkNoBreakSpaces(byte[] content, int lastLine) {
        List<String> lines = new String(content, UTF_8).lines().limit(lastLine).toList();
        for (int i = 0; i < lines.size(); i++) {
            if (MISPLACED_NO_BREAK_SPACE.matcher(lines.get(i)).lookingAt()) {
                throw errorAt(
                        i + 1, "This is not valid YAML: replace the no-break space in this line with a plain one.");
            }
        }
    }

    private void read(Node entry) {
        Map<String, Node> fields =
                fields(entry, List.of("securable", "principal", "privileges"), List.of("type", "expires_at", "reason"));

        Node object = requireNonNull(fields.get("securable"));
        Node principal = requireNonNull(fields.get("principal"));
        Node privileges = requireNonNull(fields.get("privileges"));
        Securable securable = securable(fields);
        Instant end = optional(fields, "expires_at").map(this::time).orElse(null);
        String reason = optional(fields, "reason").map(this::text).orElse(null);
        List<Node> listed = privileges instanceof SequenceNode several ? several.getValue() : List.of(privileges);
        for (Node privilege : listed) {
            for (String one : text(privilege).split(",", -1)) {
                entries.add(new Entry(
                        securable,
                        text(principal),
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
                optional(fields, "type").map(this::text).orElse(null), text(requireNonNull(fields.get("securable"))));
    }

    private TagEntry readTag(Node entry) {
        Map<String, Node> fields = fields(entry, List.of("securable", "tag"), List.of("type", "column", "value"));
        String value = optional(fields, "value").map(this::verbatim).orElse("");
        return new TagEntry(
                securable(fields),
                optional(fields, "column").map(this::text).orElse(null),
                text(requireNonNull(fields.get("tag"))),
                value,
                line(entry));
    }

    private PolicyEntry readPolicy(Node entry) {
        Map<String, Node> fields = fields(
                entry,
                List.of("securable", "name"),
                List.of("type", "to", "except", "table_tag", "row_filter", "mask", "columns", "column_tag", "comment"));
        ObjectNode policy = Json.object(
                "comment", optional(fields, "comment").map(this::verbatim).orElse(null));
        for (String key : List.of("to", "except", "columns")) {
            optional(fields, key).ifPresent(node -> policy.set(key, Json.of(names(node))));
        }
        for (String key : List.of("table_tag", "column_tag")) {
            // With a no-break space at its edge, a tag would match nothing, and the policy would hide nothing.
            optional(fields, key).ifPresent(node -> policy.put(key, text(node).replaceAll("^\\h+|\\h+$", "")));
        }
        // YAML takes the mask NULL for no value. A filter or mask that counted as absent would show what it was meant
        // to hide.
        for (String key : List.of("row_filter", "mask")) {
            Optional.ofNullable(fields.get(key)).ifPresent(node -> policy.put(key, text(node)));
        }
        return new PolicyEntry(securable(fields), text(requireNonNull(fields.get("name"))), policy, line(entry));
    }

    /** Reads a list, or one value with commas. */
    private List<String> names(Node node) {
        return node instanceof SequenceNode list
                ? list.getValue().stream().map(this::text).toList()
                : Stream.of(text(node).split(",", -1)).map(String::strip).toList();
    }

    private Entry readOwner(Node entry) {
        Map<String, Node> fields = fields(entry, List.of("securable", "owner"), List.of("type"));
        Node owner = requireNonNull(fields.get("owner"));
        return new Entry(securable(fields), text(owner), "MANAGE", null, null, line(entry), line(owner), line(entry));
    }

    private GroupEntry readGroup(Node entry) {
        Map<String, Node> fields = fields(entry, List.of("name", "members"), List.of());
        Map<String, Integer> members = new LinkedHashMap<>();
        items(fields, "members").forEach(member -> members.put(text(member), line(member)));
        return new GroupEntry(text(requireNonNull(fields.get("name"))), members, line(entry));
    }

    private Map<String, Node> fields(Node node, List<String> required, List<String> optional) {
        if (!(node instanceof MappingNode mapping)) {
            throw errorAt(line(node), "The keys " + String.join(", ", required) + " are expected here.");
        }
        Map<String, Node> fields = new HashMap<>();
        for (NodeTuple field : mapping.getValue()) {
            String key = text(field.getKeyNode()).toLowerCase(Locale.ROOT).replaceAll("[ -]", "_");
            if (!required.contains(key) && !optional.contains(key)) {
                String known =
                        Stream.concat(required.stream(), optional.stream()).collect(joining(", "));
                throw errorAt(line(field.getKeyNode()), "The key '" + key + "' is not one of " + known + ".");
            }
            if (fields.put(key, field.getValueNode()) != null) {
                throw errorAt(line(field.getKeyNode()), "The key " + key + " is given twice: is a dash missing?");
            }
        }
        for (String key : required) {
            if (!fields.containsKey(key)) {
                throw errorAt(line(node), "The key " + key + " is missing.");
            }
        }
        return fields;
    }

    private String text(Node node) {
        if (!(node instanceof ScalarNode scalar) || scalar.getValue().isBlank()) {
            throw errorAt(line(node), "One value is expected here.");
        }
        return scalar.getValue().strip();
    }

    private String verbatim(Node node) {
        return node instanceof ScalarNode scalar ? scalar.getValue() : text(node);
    }

    /** Returns empty for a key that is missing or has no value. */
    private static Optional<Node> optional(Map<String, Node> fields, String key) {
        return Optional.ofNullable(fields.get(key)).filter(node -> !isNullOrBlank(node));
    }

    private static boolean isNullOrBlank(Node node) {
        return node instanceof ScalarNode scalar
                && (scalar.getTag().equals(Tag.NULL) || scalar.getValue().isBlank());
    }

    /** A date is its first moment in UTC, as on the server. */
    private Instant time(Node node) {
        Matcher time = TIME.matcher(text(node).toUpperCase(Locale.ROOT));
        if (!time.matches()) {
            throw notATime(node);
        }
        try {
            LocalDate date = LocalDate.parse(time.group("date"));
            if (time.group("clock") == null) {
                return date.atStartOfDay(ZoneOffset.UTC).toInstant();
            }
            return date.atTime(LocalTime.parse(time.group("clock").replace(',', '.')))
                    .atZone(ZoneId.of(time.group("zone")))
                    .toInstant();
        } catch (DateTimeException e) {
            throw notATime(node);
        }
    }

    private CommandException notATime(Node node) {
        return errorAt(
                line(node),
                "'" + text(node)
                        + "' is not a date or a time with its zone, such as 2030-01-31 or 2030-01-31T18:00:00Z.");
    }

    private static int line(Node node) {
        return line(node.getStartMark());
    }

    /** The parser counts lines from 0, and people count from 1. */
    private static int line(Optional<Mark> mark) {
        return mark.map(Mark::getLine).orElse(0) + 1;
    }
}
