package io.keydesk.cli;

import io.keydesk.cli.access.AuditCommand;
import io.keydesk.cli.access.CredentialsCommand;
import io.keydesk.cli.access.GrantCommand;
import io.keydesk.cli.access.ListGrantsCommand;
import io.keydesk.cli.access.RevokeCommand;
import io.keydesk.cli.access.WhoCanCommand;
import io.keydesk.cli.access.WhyCommand;
import io.keydesk.cli.desk.ChangesCommand;
import io.keydesk.cli.desk.ContainCommand;
import io.keydesk.cli.desk.HandOverCommand;
import io.keydesk.cli.desk.KeysCommand;
import io.keydesk.cli.desk.RequestCommands;
import io.keydesk.cli.desk.ReviewCommand;
import io.keydesk.cli.desk.TagCommands;
import io.keydesk.cli.discovery.ContractCommands;
import io.keydesk.cli.discovery.LineageCommand;
import io.keydesk.cli.discovery.ProductCommands;
import io.keydesk.cli.discovery.SearchCommand;
import io.keydesk.cli.discovery.SendLineageCommand;
import io.keydesk.cli.grantfile.ApplyCommand;
import io.keydesk.cli.grantfile.ExportCommand;
import io.keydesk.cli.grantfile.PlanCommand;
import io.keydesk.cli.http.CommandException;
import io.keydesk.cli.importing.ImportCommands;
import io.keydesk.cli.login.LoginCommand;
import io.keydesk.cli.login.LogoutCommand;
import io.keydesk.cli.login.WhoAmICommand;
import io.keydesk.cli.maintenance.CheckStorageCommand;
import io.keydesk.cli.maintenance.DoctorCommand;
import io.keydesk.cli.maintenance.HealthCommand;
import io.keydesk.cli.maintenance.ReconcileCommand;
import io.keydesk.cli.maintenance.RestoreCommand;
import io.keydesk.cli.maintenance.TrashCommand;
import io.keydesk.cli.objects.CatalogCommands;
import io.keydesk.cli.objects.ExternalLocationCommands;
import io.keydesk.cli.objects.SchemaCommands;
import io.keydesk.cli.objects.SetPropertyCommand;
import io.keydesk.cli.objects.StorageCredentialCommands;
import io.keydesk.cli.objects.TableCommands;
import io.keydesk.cli.objects.VolumeCommands;
import io.keydesk.cli.policy.PolicyCommands;
import io.keydesk.cli.principals.GroupCommands;
import io.keydesk.cli.principals.ServiceCommands;
import io.keydesk.cli.principals.UserCommands;
import io.keydesk.cli.shell.CommandContext;
import io.keydesk.cli.shell.Environment;
import io.keydesk.cli.shell.ExitStatus;
import io.keydesk.cli.shell.Terminal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** This class builds the tree of commands, runs one of them, and turns every failure into one line on stderr. */
@Command(
        name = "keydesk",
        description = "Manages a Keydesk catalog: its objects, who can reach them, and their keys.",
        synopsisSubcommandLabel = "COMMAND")
final class RootCommand {
    /** The JVM puts this character in place of the bytes of an argument that the locale cannot decode. */
    private static final String UNDECODABLE = "\uFFFD";

    @Mixin
    final CommandContext context;

    @Option(names = "--version", versionHelp = true, description = "Shows the version.")
    boolean version;

    RootCommand(Environment environment, Terminal terminal) {
        this.context = new CommandContext(environment, terminal);
    }

    private Map<String, Supplier<Object>> commands() {
        Map<String, Supplier<Object>> all = new LinkedHashMap<>();
        all.put("login", () -> new LoginCommand(context));
        all.put("logout", () -> new LogoutCommand(context));
        all.put("whoami", () -> new WhoAmICommand(context));
        all.put("catalogs", () -> new CatalogCommands(context));
        all.put("schemas", () -> new SchemaCommands(context));
        all.put("tables", () -> new TableCommands(context));
        all.put("volumes", () -> new VolumeCommands(context));
        all.put("storage-credentials", () -> new StorageCredentialCommands(context));
        all.put("external-locations", () -> new ExternalLocationCommands(context));
        all.put("users", () -> new UserCommands(context));
        all.put("groups", () -> new GroupCommands(context));
        all.put("services", () -> new ServiceCommands(context));
        all.put("grant", () -> new GrantCommand(context));
        all.put("revoke", () -> new RevokeCommand(context));
        all.put("grants", () -> new ListGrantsCommand(context));
        all.put("who-can", () -> new WhoCanCommand(context));
        all.put("why", () -> new WhyCommand(context));
        all.put("audit", () -> new AuditCommand(context));
        all.put("credentials", () -> new CredentialsCommand(context));
        all.put("export", () -> new ExportCommand(context));
        all.put("plan", () -> new PlanCommand(context));
        all.put("apply", () -> new ApplyCommand(context));
        all.put("tags", () -> new TagCommands(context));
        all.put("policies", () -> new PolicyCommands(context));
        all.put("review", () -> new ReviewCommand(context));
        all.put("keys", () -> new KeysCommand(context));
        all.put("contain", () -> new ContainCommand(context));
        all.put("hand-over", () -> new HandOverCommand(context));
        all.put("requests", () -> new RequestCommands(context));
        all.put("changes", () -> new ChangesCommand(context));
        all.put("set-property", () -> new SetPropertyCommand(context));
        all.put("trash", () -> new TrashCommand(context));
        all.put("restore", () -> new RestoreCommand(context));
        all.put("health", () -> new HealthCommand(context));
        all.put("reconcile", () -> new ReconcileCommand(context));
        all.put("check-storage", () -> new CheckStorageCommand(context));
        all.put("doctor", () -> new DoctorCommand(context));
        all.put("search", () -> new SearchCommand(context));
        all.put("lineage", () -> new LineageCommand(context));
        all.put("send-lineage", () -> new SendLineageCommand(context));
        all.put("products", () -> new ProductCommands(context));
        all.put("contracts", () -> new ContractCommands(context));
        all.put("import", () -> new ImportCommands(context));
        return all;
    }

    /** Runs the command that the arguments name, and returns its exit status. */
    int execute(List<String> arguments) {
        Terminal terminal = context.terminal();
        if (arguments.stream().anyMatch(argument -> argument.contains(UNDECODABLE))) {
            terminal.warn(
                    "An argument holds a character that this locale cannot read: set LC_ALL to a UTF-8 one, such as C.UTF-8.");
            return ExitStatus.MISUSED;
        }
        List<String> effective = arguments.isEmpty() ? List.of("--help") : arguments;
        int status = parserFor(effective).execute(effective.toArray(String[]::new));
        terminal.flush();
        return status;
    }

    private CommandLine parserFor(List<String> arguments) {
        CommandLine parser = new CommandLine(this);
        parser.getCommandSpec()
                .version("keydesk " + RootCommand.class.getPackage().getImplementationVersion());
        addCommands(parser, arguments.get(0));
        if (arguments.contains("-h") || arguments.contains("--help")) {
            HelpExamples.addTo(parser);
        }
        return parser.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(context.terminal().out())
                .setErr(context.terminal().err())
                .setParameterExceptionHandler((mistake, given) -> reportMisuse(mistake))
                .setExecutionExceptionHandler((failure, command, parsed) -> reportFailure(failure));
    }

    /** Reading the annotations of all commands takes longer than running one, so a command that is named is added alone. */
    private void addCommands(CommandLine parser, String firstArgument) {
        Map<String, Supplier<Object>> commands = commands();
        Supplier<Object> named = commands.get(firstArgument);
        if (named != null) {
            parser.addSubcommand(firstArgument, named.get());
            return;
        }
        commands.forEach((name, command) -> parser.addSubcommand(name, command.get()));
        parser.addSubcommand("completion", new CompletionCommand(context, parser));
    }

    private int reportFailure(Exception failure) {
        if (failure instanceof CommandException expected) {
            context.terminal().warn(expected.getMessage());
        } else {
            context.terminal().warn("keydesk failed: " + failure);
        }
        return ExitStatus.FAILED;
    }

    private int reportMisuse(CommandLine.ParameterException mistake) {
        String message = String.valueOf(mistake.getMessage()).replaceFirst("^Error: ", "");
        String hint = suggestionFor(mistake)
                .map(known -> " (did you mean " + known + "?)")
                .orElse("");
        String command = mistake.getCommandLine().getCommandSpec().qualifiedName();
        context.terminal().warn(message + hint + "; see " + command + " --help.");
        return ExitStatus.MISUSED;
    }

    /** Picocli also suggests distant words, so a suggestion must begin with the same two letters as what was typed. */
    private static Optional<String> suggestionFor(CommandLine.ParameterException mistake) {
        if (!(mistake instanceof CommandLine.UnmatchedArgumentException unmatched)) {
            return Optional.empty();
        }
        return unmatched.getSuggestions().stream()
                .filter(known -> unmatched.getUnmatched().get(0).regionMatches(true, 0, known, 0, 2))
                .findFirst();
    }
}
