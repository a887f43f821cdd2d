package io.keydesk.cli.policy;

import static java.util.stream.Collectors.joining;

import io.keydesk.cli.http.Json;
import io.keydesk.cli.shell.OutputColumn;
import io.keydesk.cli.shell.Securable;
import io.keydesk.cli.shell.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** This class puts policies, and what the server says of their effect, into words. */
public final class PolicyDescriber {
    private static final String RESTRICTED_BY = "restricted_by";
    private static final int MAX_KEYS_SHOWN = 20;

    private PolicyDescriber() {}

    public static String name(JsonNode policy) {
        return "policy " + Json.text(policy, "name") + " on " + Securable.of(policy);
    }

    /** Says whom a policy restricts, and how. */
    public static String rule(JsonNode policy) {
        return "for " + subjects(policy) + ": " + effect(policy);
    }

    static String subjects(JsonNode policy) {
        List<String> except = Json.texts(policy, "except");
        return String.join(", ", Json.texts(policy, "to"))
                + (except.isEmpty() ? "" : " except " + String.join(", ", except));
    }

    static String effect(JsonNode policy) {
        List<String> parts = new ArrayList<>();
        if (policy.hasNonNull("row_filter")) {
            parts.add("rows where " + Json.text(policy, "row_filter"));
        }
        if (policy.hasNonNull("mask")) {
            String columns = policy.hasNonNull("column_tag")
                    ? "columns tagged " + Json.text(policy, "column_tag")
                    : String.join(", ", Json.texts(policy, "columns"));
            parts.add("mask " + Json.text(policy, "mask") + " on " + columns);
        }
        if (policy.hasNonNull("table_tag")) {
            parts.add("only in tables tagged " + Json.text(policy, "table_tag"));
        }
        return String.join("; ", parts);
    }

    /** Names the policies that restrict the principal of a report's row. The text is empty if none does. */
    public static String restrictions(JsonNode row) {
        return Json.list(row, RESTRICTED_BY).stream().map(PolicyDescriber::name).collect(joining(", "));
    }

    /** Adds a column for the policies that restrict a row's principal, if any row has one. */
    public static OutputColumn[] withRestrictions(List<JsonNode> rows, OutputColumn... columns) {
        if (rows.stream().allMatch(row -> row.path(RESTRICTED_BY).isEmpty())) {
            return columns;
        }
        return Stream.concat(
                        Stream.of(columns), Stream.of(new OutputColumn("restricted by", PolicyDescriber::restrictions)))
                .toArray(OutputColumn[]::new);
    }

    /** Names on stderr the keys that get past a policy that has just been set. */
    public static void warnOfLiveKeys(Terminal terminal, JsonNode policy) {
        List<JsonNode> keys = Json.list(policy, "live_keys");
        if (keys.isEmpty()) {
            return;
        }
        terminal.warn(
                "Warning: " + name(policy) + " cannot call back keys. These open unfiltered files, the last until "
                        + OutputColumn.formatTime(policy.path("keys_valid_until")) + ":");
        keys.stream().limit(MAX_KEYS_SHOWN).forEach(key -> terminal.warn("  " + describeKey(key)));
        if (keys.size() > MAX_KEYS_SHOWN) {
            terminal.warn("  There are more, which keydesk keys lists.");
        }
    }

    private static String describeKey(JsonNode key) {
        return Json.text(key, "principal") + (key.path("write").asBoolean(false) ? " can write " : " can read ")
                + Json.text(key, key.hasNonNull("securable") ? "securable" : "url")
                + (key.hasNonNull("access_key_id") ? " with the key " + Json.text(key, "access_key_id") : "")
                + " until " + OutputColumn.formatTime(key.path("expires_at"));
    }
}
