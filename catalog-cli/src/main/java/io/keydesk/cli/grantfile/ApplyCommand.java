package io.keydesk.cli.grantfile;

import io.keydesk.cli.http.CatalogClient;
import io.keydesk.cli.http.CommandException;
import io.keydesk.cli.http.GrantChangeClient;
import io.keydesk.cli.http.GrantChangeException;
import io.keydesk.cli.shell.CommandContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Grants what a file holds. If a line is wrong, nothing is applied.")
public final class ApplyCommand implements Runnable {
    private final CommandContext context;

    @Mixin
    final GrantFileOptions options = new GrantFileOptions();

    public ApplyCommand(CommandContext context) {
        this.context = context;
    }

    @Override
    public void run() {
        GrantPlan plan = GrantPlan.compute(context, options);
        CatalogClient server = context.server();
        if (plan.groups().unread()) {
            throw new CommandException("The file lists groups, so only an admin can apply it.");
        }
        List<String> refusals = plan.refusals(server);
        if (!refusals.isEmpty()) {
            throw new CommandException(refusals.get(0));
        }
        List<ObjectNode> revokes = plan.revokes();
        if (!revokes.isEmpty()) {
            context.confirm(
                    "Revoke the " + revokes.size() + " grants that are not in the file, which plan --prune lists?");
        }
        long removals = plan.steps().stream().filter(step -> step.sign() == '-').count();
        if (removals > 0) {
            context.confirm("Remove the " + removals
                    + " tags, policies and members that are not in the file, which plan --prune lists?");
        }
        List<ObjectNode> urgent = plan.urgentRevokes(server);
        close(server, plan, urgent);
        open(server, plan);
        List<ObjectNode> changes = new ArrayList<>(GrantPlan.asGrants(plan.grants()));
        Set<ObjectNode> done = new HashSet<>(urgent);
        revokes.stream().filter(revoke -> !done.contains(revoke)).forEach(changes::add);
        try {
            server.grantChanges().applyInBatches(changes);
        } catch (GrantChangeException e) {
            throw describe(e, plan);
        }
        // The caller may have no rights left once the owners have changed.
        Step.runAll(plan.owners().steps());
        plan.print(context, /* applied= */ true, refusals, MissingNode.getInstance());
    }

    /** Makes the changes that hide data, and then those that can both hide and show. A new group has no grant, so it opens nothing. */
    private static void close(CatalogClient server, GrantPlan plan, List<ObjectNode> revokes) {
        PolicyPlan policies = plan.policies();
        Step.runAll(plan.groups().creations());
        plan.tags().apply(server, '+');
        Step.runAll(Step.withSign('+', policies.steps()));
        Step.runAll(plan.groups().memberChanges('-', group -> !policies.restricts(group)));
        server.grantChanges().applyInBatches(revokes);
        Step.runAll(Step.withSign('~', policies.steps()));
        plan.tags().apply(server, '~');
        Step.runAll(plan.groups().memberChanges('+', policies::restricts));
    }

    /** Makes the changes that show data, other than the grants. A policy goes before the tags that it reads. */
    private static void open(CatalogClient server, GrantPlan plan) {
        PolicyPlan policies = plan.policies();
        Step.runAll(plan.groups().memberChanges('-', policies::restricts));
        Step.runAll(Step.withSign('-', policies.steps()));
        plan.tags().apply(server, '-');
        Step.runAll(plan.groups().memberChanges('+', group -> !policies.restricts(group)));
    }

    /** Adds how many changes earlier batches have made, and the line that asked for the refused one. A revoke has no line. */
    private static CommandException describe(GrantChangeException refusal, GrantPlan plan) {
        int applied = refusal.index() - refusal.index() % GrantChangeClient.BATCH_SIZE;
        String message = refusal.getMessage();
        if (applied > 0) {
            message += " The first " + applied + " changes were applied.";
        }
        List<RequestedGrant> grants = plan.grants();
        if (refusal.index() < grants.size()) {
            return plan.file().errorAt(grants.get(refusal.index()).line(), message);
        }
        return new CommandException(message);
    }
}
