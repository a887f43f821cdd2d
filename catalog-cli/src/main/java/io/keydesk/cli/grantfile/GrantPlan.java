package io.keydesk.cli.grantfile;

import io.keydesk.cli.http.CatalogClient;
import io.keydesk.cli.http.GrantChangeClient;
import io.keydesk.cli.http.Json;
import io.keydesk.cli.shell.CommandContext;
import io.keydesk.cli.shell.Securable;
import io.keydesk.cli.shell.Terminal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * This record lists what must change for a catalog's grants to match a file.
 *
 * @param toChange holds the grants that exist with another expiry
 * @param notInFile holds the grants that only the server has, which are revoked if {@code prune} is set and otherwise kept
 */
record GrantPlan(
        GrantFile file,
        List<RequestedGrant> toGrant,
        List<RequestedGrant> toChange,
        List<PrivilegeGrant> notInFile,
        boolean prune,
        GroupPlan groups,
        TagPlan tags,
        PolicyPlan policies,
        OwnerPlan owners) {
    private static final String PRUNE_REASON = "not in the grants file";
    private static final String OPENS_TABLES = "SELECT|MODIFY|ALL PRIVILEGES|USE .*";

    static GrantPlan compute(CommandContext context, GrantFileOptions options) {
        GrantFile file = new GrantFile(options.file, context.terminal().in());
        CatalogClient server = context.server();
        GroupPlan groups = GroupPlan.compute(server, file, options.prune);
        GrantFileValidator validator = new GrantFileValidator(server, context.terminal(), file, groups.newGroups());
        String catalog = validator.resolveCatalog();
        List<PrivilegeGrant> current = PrivilegeGrant.listIn(server, catalog);
        Map<PrivilegeGrant.Key, RequestedGrant> missing = validator.validate(catalog);

        List<RequestedGrant> toChange = new ArrayList<>();
        List<PrivilegeGrant> notInFile = new ArrayList<>();
        for (PrivilegeGrant held : current) {
            RequestedGrant requested = missing.remove(held.key());
            if (requested == null) {
                notInFile.add(held);
            } else if (!requested.grant().hasSameExpiryAs(held)) {
                toChange.add(requested);
            }
        }
        List<RequestedGrant> toGrant = new ArrayList<>(missing.values());
        toGrant.sort(Comparator.comparing(RequestedGrant::grant, PrivilegeGrant.ORDER));
        return new GrantPlan(
                file,
                toGrant,
                toChange,
                notInFile,
                options.prune,
                groups,
                TagPlan.compute(server, file, catalog, options.prune),
                PolicyPlan.compute(context, file, catalog, groups.newGroups(), options.prune),
                OwnerPlan.compute(server, file, catalog, validator));
    }

    /** Returns the changes of groups, tags, policies and owners. */
    List<Step> steps() {
        return Stream.of(groups.steps(), tags.steps(), policies.steps(), owners.steps())
                .flatMap(List::stream)
                .toList();
    }

    /** Asks who gains and who loses what by the grants and revokes. The result has no lists if they are too many to ask about at once. */
    JsonNode impact(CatalogClient server) {
        List<ObjectNode> changes = new ArrayList<>(asGrants(toGrant.stream()
                .filter(requested -> !groups.newGroups().contains(requested.principal()))
                .toList()));
        changes.addAll(revokes());
        return changes.isEmpty() || changes.size() > GrantChangeClient.BATCH_SIZE
                ? Json.object("truncated", !changes.isEmpty())
                : server.grantChanges().preview(changes);
    }

    /** Returns all that is to be granted. Granting a privilege again is what changes its expiry. */
    List<RequestedGrant> grants() {
        return Stream.concat(toGrant.stream(), toChange.stream()).toList();
    }

    List<ObjectNode> revokes() {
        return prune ? asRevokes(notInFile) : List.of();
    }

    /**
     * Returns the revokes that must not wait for the grants, since a policy may show more by then. The caller's own do wait, because
     * the rest of the apply may need them.
     */
    List<ObjectNode> urgentRevokes(CatalogClient server) {
        boolean mayShowMore = policies.restrictsAnyone()
                && Stream.of(policies.steps(), tags.steps(), groups.memberChanges('-', policies::restricts))
                        .flatMap(List::stream)
                        .anyMatch(step -> step.sign() == '~' || step.sign() == '-');
        if (!prune || !mayShowMore) {
            return List.of();
        }
        String caller = server.me();
        return asRevokes(notInFile.stream()
                .filter(held -> held.key().privilege().matches(OPENS_TABLES)
                        && !held.key().principal().equals(caller))
                .toList());
    }

    /** Returns why the server would refuse this caller's apply, once for each line and reason. */
    List<String> refusals(CatalogClient server) {
        Set<String> refusals = new LinkedHashSet<>(refusalsOf(grants()));
        for (JsonNode revoke : server.grantChanges().dryRun(revokes())) {
            if (revoke.hasNonNull("refusal")) {
                refusals.add(Json.text(revoke, "refusal"));
            }
        }
        refusals.addAll(tags.refusals());
        refusals.addAll(policies.refusals());
        refusals.addAll(owners.refusals());
        return List.copyOf(refusals);
    }

    List<String> refusalsOf(List<RequestedGrant> grants) {
        return grants.stream()
                .flatMap(requested -> requested.refusal().map(why -> file.messageAt(requested.line(), why)).stream())
                .distinct()
                .toList();
    }

    /** @param impact is a missing node after an apply */
    void print(CommandContext context, boolean applied, List<String> refusals, JsonNode impact) {
        ObjectNode json = Json.object("applied", applied, "grant", asGrants(toGrant), "change", asGrants(toChange));
        json.set(prune ? "revoke" : "kept", Json.of(asRevokes(notInFile)));
        json.set("refusals", Json.of(refusals));
        json.set("other_changes", Json.of(steps().stream().map(Step::toString).toList()));
        if (!applied) {
            json.setAll(Json.object(
                    "gains",
                    Json.list(impact, "gains"),
                    "losses",
                    Json.list(impact, "losses"),
                    "truncated",
                    impact.path("truncated").asBoolean(false) || changesMoreThanImpactCovers()));
        }
        context.print(json, out -> {
            toGrant.forEach(requested -> out.println("+ " + requested.grant()));
            for (RequestedGrant requested : toChange) {
                out.println(
                        "~ " + requested.grant() + (requested.grant().expiresAt() == null ? " with no expiry" : ""));
            }
            notInFile.forEach(held -> out.println((prune ? "- " : "? ") + held));
            steps().forEach(step -> out.println(step.toString()));
            if (!applied) {
                printImpact(out, impact);
            }
            out.println(summary(applied));
            refusals.forEach(why -> out.println("! apply would be refused: " + why));
        });
    }

    private boolean changesMoreThanImpactCovers() {
        return Stream.of(groups.steps(), policies.steps(), owners.steps())
                .flatMap(List::stream)
                .anyMatch(step -> step.action() != null);
    }

    private void printImpact(Terminal out, JsonNode impact) {
        for (String kind : List.of("gains", "losses")) {
            String verb = kind.equals("gains") ? " gains " : " loses ";
            Json.list(impact, kind)
                    .forEach(effect -> out.println("  " + Json.text(effect, "principal") + verb
                            + Json.text(effect, "action").toLowerCase(Locale.ROOT) + " on " + Securable.of(effect)));
        }
        if (impact.path("truncated").asBoolean(false)) {
            out.println("  The changes reach too far to name all who gain or lose.");
        }
        if (changesMoreThanImpactCovers()) {
            out.println("  What the changes of groups, policies and owners give or take is not worked out.");
        }
    }

    private String summary(boolean applied) {
        int revoked = prune ? notInFile.size() : 0;
        String counts = applied
                ? "Granted %d, changed %d, revoked %d.".formatted(toGrant.size(), toChange.size(), revoked)
                : "%d to grant, %d to change, %d to revoke.".formatted(toGrant.size(), toChange.size(), revoked);
        long others = steps().stream().filter(step -> step.sign() != '?').count();
        if (others > 0) {
            counts += " Changes of groups, tags, policies and owners: " + others + ".";
        }
        if (prune || notInFile.isEmpty()) {
            return counts;
        }
        return counts + " Not in the file, and revoked only with --prune: " + notInFile.size() + ".";
    }

    static List<ObjectNode> asGrants(List<RequestedGrant> grants) {
        return grants.stream().map(requested -> requested.grant().asGrant()).toList();
    }

    private static List<ObjectNode> asRevokes(List<PrivilegeGrant> grants) {
        return grants.stream().map(held -> held.asRevoke(PRUNE_REASON)).toList();
    }
}
