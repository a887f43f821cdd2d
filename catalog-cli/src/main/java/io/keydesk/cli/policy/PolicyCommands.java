package io.keydesk.cli.policy;

import io.keydesk.cli.http.CommandException;
import io.keydesk.cli.http.HttpApi;
import io.keydesk.cli.http.Json;
import io.keydesk.cli.http.UrlSyntax;
import io.keydesk.cli.shell.CommandContext;
import io.keydesk.cli.shell.ExitStatus;
import io.keydesk.cli.shell.OutputColumn;
import io.keydesk.cli.shell.Securable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(description = "Manages row filters and column masks, and shows their filtered copies.")
public record PolicyCommands(CommandContext context) {
    @Command(description = "Lists the policies that you may read.")
    void list(
            @Parameters(
                            paramLabel = "OBJECT",
                            arity = "0..1",
                            description = "Only its own, and those that it inherits.")
                    @Nullable
                    String object,
            @Option(
                            names = "--within",
                            paramLabel = "NAME",
                            description = "Only on this catalog or schema, and on all that it holds.")
                    @Nullable
                    String within,
            @Option(names = "--include-ended", description = "Also the OBJECT's earlier versions, and deleted ones.")
                    boolean includeEnded) {
        if (object != null && within != null) {
            throw new CommandException("Give an OBJECT or --within, and not both.");
        }
        if (object == null && includeEnded) {
            throw new CommandException("--include-ended needs an OBJECT.");
        }
        List<OutputColumn> columns = new ArrayList<>(List.of(
                OutputColumn.of("securable"),
                OutputColumn.of("name"),
                new OutputColumn("restricts", PolicyDescriber::subjects),
                new OutputColumn("effect", PolicyDescriber::effect)));
        if (includeEnded) {
            Stream.of("set_by", "set_at", "ended_by", "ended_at")
                    .map(OutputColumn::of)
                    .forEach(columns::add);
        }
        context.printTable(
                object == null
                        ? policies().listIn(within)
                        : policies().listOn(Securable.of(null, object), includeEnded),
                columns.toArray(OutputColumn[]::new));
    }

    @Command(description = "Shows one.")
    void show(@Parameters(paramLabel = "OBJECT") String object, @Parameters(paramLabel = "POLICY") String name) {
        context.printFields(policies().get(Securable.of(null, object), name));
    }

    @Command(description = "Sets one on a catalog, schema or table. It replaces the whole of one that has this name.")
    int set(
            @Parameters(paramLabel = "OBJECT") String object,
            @Parameters(paramLabel = "POLICY") String name,
            @Mixin PolicyOptions options,
            @Option(names = "--dry-run", description = "Only checks it. The status is 3 if you may not set it.")
                    boolean dryRun) {
        Securable target = Securable.of(null, object);
        JsonNode policy = dryRun
                ? policies().dryRun(target, name, options.fields())
                : policies().set(target, name, options.fields());
        boolean allowed = policy.path("allowed").asBoolean(false);
        String outcome = !policy.path("changed").asBoolean(true) ? "No change to " : dryRun ? "Would set " : "Set ";
        context.print(policy, out -> {
            out.println(outcome + PolicyDescriber.name(policy) + ", " + PolicyDescriber.rule(policy) + ".");
            if (!allowed) {
                out.println("The policy is valid, but you may not set it.");
            }
        });
        PolicyDescriber.warnOfLiveKeys(context.terminal(), policy);
        return ExitStatus.needsAttentionIf(!allowed);
    }

    @Command(description = "Deletes one, after asking.")
    void delete(@Parameters(paramLabel = "OBJECT") String object, @Parameters(paramLabel = "POLICY") String name) {
        Securable target = Securable.of(null, object);
        JsonNode policy = policies().get(target, name);
        context.confirm("Delete " + PolicyDescriber.name(policy) + ", so that readers see what it hides?");
        policies().delete(target, name);
        context.printResult(Json.object("deleted", name), "Deleted " + PolicyDescriber.name(policy) + ".");
    }

    @Command(description = "Lists the filtered copies, with their state, lag, size and last read.")
    void copies(
            @Parameters(
                            paramLabel = "NAME",
                            arity = "0..1",
                            description = "Only of this table, or in this catalog or schema.")
                    @Nullable
                    String within) {
        context.printTable(
                keydesk()
                        .listAll(UrlSyntax.query("/filtered-copies", "within", within), "copies")
                        .toList(),
                OutputColumn.of("table"),
                OutputColumn.of("first_reader"),
                OutputColumn.of("state"),
                new OutputColumn("lag", copy -> Json.text(copy, "lag_seconds") + "s"),
                OutputColumn.of("bytes"),
                new OutputColumn("last read", copy -> OutputColumn.formatTime(copy.path("last_read"))),
                OutputColumn.of("id"),
                OutputColumn.of("failure"));
    }

    @Command(
            name = "delete-copy",
            description = "Deletes a filtered copy, after asking. Its next reader has it built afresh.")
    void deleteCopy(@Parameters(paramLabel = "ID", description = "As policies copies shows it.") String id) {
        context.confirm("Delete the filtered copy " + id + ", so that its readers wait for a new one?");
        keydesk().delete("/filtered-copies/" + UrlSyntax.encode(id));
        context.printResult(Json.object("deleted", id), "Deleting the filtered copy " + id + ".");
    }

    @Command(description = "Lists the folders that stay closed because their tables were dropped under a policy.")
    void folders() {
        context.printTable(
                keydesk().listAll("/restricted-folders", "folders").toList(),
                OutputColumn.forFields(List.of("id", "table", "policies", "dropped_at", "url")));
    }

    @Command(name = "release-folder", description = "Lifts the restriction of such a folder, after asking.")
    void releaseFolder(@Parameters(paramLabel = "ID", description = "As policies folders shows it.") long id) {
        context.confirm(
                "Release the folder " + id + ", so that whoever can read its location sees what the policies hid?");
        keydesk().delete("/restricted-folders/" + id);
        context.printResult(Json.object("released", id), "Released the folder " + id + ".");
    }

    private PolicyClient policies() {
        return new PolicyClient(context.server());
    }

    private HttpApi keydesk() {
        return context.server().keydesk();
    }
}
