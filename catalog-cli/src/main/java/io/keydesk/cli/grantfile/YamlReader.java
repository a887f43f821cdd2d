package io.keydesk.cli.grantfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.keydesk.cli.http.CommandException;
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
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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

/**
 * Reads a YAML file that a person has typed, and names the line of each mistake. It works on nodes and not on values, so that each
 * part has a line, and a name such as 007 stays text.
 */
final class YamlReader {
    private static final String STANDARD_INPUT = "-";
    private static final Pattern MISPLACED_NO_BREAK_SPACE = Pattern.compile("[ -]*(?:\\w+:)?\\xA0");
    private static final Pattern TIME = Pattern.compile(
            "(?<date>\\d{4}-\\d\\d-\\d\\d)(?:[T ](?<clock>[\\d:.,]+) ?(?<zone>Z|UTC|GMT|[+-]\\d\\d[\\d:]*))?");

    private final String name;

    /** @param name is the path of the file, or {@value #STANDARD_INPUT} for standard input */
    YamlReader(String name) {
        this.name = name;
    }

    /** Returns the root, or empty for an empty file. */
    Optional<Node> parse(InputStream standardInput) {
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

    /** Returns no items if the key is missing. */
    List<Node> items(Map<String, Node> fields, String key) {
        Node node = fields.get(key);
        if (node != null && !(node instanceof SequenceNode)) {
            throw errorAt(line(node), key + " must be a list, which is [] if it is to be empty.");
        }
        return node instanceof SequenceNode list ? list.getValue() : List.of();
    }

    /** Reads a list, or one value with commas. */
    List<String> names(Node node) {
        return node instanceof SequenceNode list
                ? list.getValue().stream().map(this::text).toList()
                : Stream.of(text(node).split(",", -1)).map(String::strip).toList();
    }

    Map<String, Node> fields(Node node, List<String> required, List<String> optional) {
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

    String text(Node node) {
        if (!(node instanceof ScalarNode scalar) || scalar.getValue().isBlank()) {
            throw errorAt(line(node), "One value is expected here.");
        }
        return scalar.getValue().strip();
    }

    String verbatim(Node node) {
        return node instanceof ScalarNode scalar ? scalar.getValue() : text(node);
    }

    /** Returns empty for a key that is missing or has no value. */
    static Optional<Node> optional(Map<String, Node> fields, String key) {
        return Optional.ofNullable(fields.get(key)).filter(node -> !isNullOrBlank(node));
    }

    private static boolean isNullOrBlank(Node node) {
        return node instanceof ScalarNode scalar
                && (scalar.getTag().equals(Tag.NULL) || scalar.getValue().isBlank());
    }

    /** A date is its first moment in UTC, as on the server. */
    Instant time(Node node) {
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

    static int line(Node node) {
        return line(node.getStartMark());
    }

    /** The parser counts lines from 0, and people count from 1. */
    private static int line(Optional<Mark> mark) {
        return mark.map(Mark::getLine).orElse(0) + 1;
    }

    String messageAt(int line, String message) {
        return name + ", line " + line + ": " + message;
    }

    CommandException errorAt(int line, String message) {
        return new CommandException(messageAt(line, message));
    }
}
