package io.keydesk.cli.access;

import io.keydesk.cli.http.CatalogClient;
import io.keydesk.cli.http.CommandException;
import io.keydesk.cli.http.Json;
import io.keydesk.cli.http.UrlSyntax;
import io.keydesk.cli.shell.Securable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** This class holds the arguments that grant and revoke share. */
final class PrivilegeOptions {
    /** This pattern finds where one privilege ends, so that USE CATALOG needs no quotes. The server knows which ones exist. */
    private static final Pattern PRIVILEGE = Pattern.compile(
            "(?:EXTERNAL USE|USE|READ|WRITE|ALL|APPLY|BUILD FILTERED|CREATE(?: EXTERNAL| MANAGED| STORAGE)?) [^ ,]+|[^ ,]+");

    @Parameters(
            paramLabel = "PRIVILEGE",
            arity = "1..*",
            description = "Such as SELECT, MODIFY or USE CATALOG, in any case, with spaces or underscores.")
    List<String> words = new ArrayList<>();

    @Option(names = "--on", paramLabel = "OBJECT", required = true, description = "Its full name, or metastore.")
    String on = "";

    @Option(names = "--type", paramLabel = "TYPE", description = Securable.TYPE_HELP)
    @Nullable
    String type;

    @Option(names = "--reason", paramLabel = "TEXT", description = "For the grants table.")
    @Nullable
    String reason;

    Securable object() {
        return Securable.of(type, on);
    }

    List<String> names() {
        String text = String.join(" ", words).toUpperCase(Locale.ROOT).replaceAll("[_\\s]+", " ");
        List<String> names = PRIVILEGE
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
        if (names.isEmpty()) {
            throw new CommandException("Name at least one privilege.");
        }
        return names;
    }

    /** Returns a principal's own grants on an object, as rows of the grants table. */
    static List<JsonNode> ownGrants(CatalogClient server, Securable object, String principal) {
        return server.keydesk()
                .listAll(UrlSyntax.query("/grants", "securable", object.name(), "principal", principal), "grants")
                .filter(row ->
                        Json.text(row, "securable_type").equals(object.type().replace("storage_", "")))
                .toList();
    }
}
