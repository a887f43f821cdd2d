package io.keydesk.cli.grantfile;

import io.keydesk.cli.http.Json;
import io.keydesk.cli.policy.PolicyClient;
import io.keydesk.cli.policy.PolicyDescriber;
import io.keydesk.cli.shell.CommandContext;
import io.keydesk.cli.shell.Securable;
import io.keydesk.cli.shell.Terminal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** This class lists what must change for the policies in a catalog to match a file. The server says whether a policy differs. */
final class PolicyPlan {
    private static final Pattern GROUP_TEST =
            Pattern.compile("(?i)is_account_group_member\\s*\\(\\s*'((?:[^']++|'')*+)'");

    private final List<Step> steps = new ArrayList<>();
    private final List<String> refusals = new ArrayList<>();
    private final Set<String> restricted = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final PolicyClient client;
    private final Terminal terminal;
    private final GrantFile file;
    private final Set<String> newGroups;

    private PolicyPlan(CommandContext context, GrantFile file, Set<String> newGroups) {
        this.client = new PolicyClient(context.server());
        this.terminal = context.terminal();
        this.file = file;
        this.newGroups = newGroups;
    }

    /** A file without the key leaves all policies alone. They still decide the order in which its tags and members change. */
    static PolicyPlan compute(
            CommandContext context, GrantFile file, String catalog, Set<String> newGroups, boolean prune) {
        PolicyPlan plan = new PolicyPlan(context, file, newGroups);
        if (file.policies().isEmpty() && file.tags().isEmpty() && file.groups().isEmpty()) {
            return plan;
        }
        Map<String, JsonNode> held = new LinkedHashMap<>();
        for (JsonNode policy : plan.client.listIn(catalog)) {
            held.put(identityOf(policy), policy);
            plan.restricted.addAll(Json.texts(policy, "to"));
        }
        if (file.policies().isEmpty()) {
            return plan;
        }
        Map<String, Integer> lines = new HashMap<>();
        for (GrantFile.PolicyEntry entry : file.policies().get()) {
            file.checkInCatalog(entry.object(), catalog, entry.line());
            ObjectNode trial = plan.withoutNewGroups(entry.fields());
            JsonNode tried = file.at(entry.line(), () -> plan.client.dryRun(entry.object(), entry.name(), trial));
            Integer earlier = lines.putIfAbsent(identityOf(tried), entry.line());
            if (earlier != null) {
                throw file.errorAt(entry.line(), "Line " + earlier + " has a policy of this name on the same object.");
            }
            char sign = held.remove(identityOf(tried)) == null ? '+' : '~';
            if (!trial.equals(entry.fields())) {
                // No policy in force can name a group that does not exist yet. The file's own words stand in for the
                // server's.
                plan.addSetting(sign, entry, tried.asObject().deepCopy().setAll(entry.fields()));
            } else if (tried.path("changed").asBoolean(true)) {
                plan.addSetting(sign, entry, tried);
            }
        }
        held.values().forEach(extra -> plan.addExtra(extra, prune));
        return plan;
    }

    private void addSetting(char sign, GrantFile.PolicyEntry entry, JsonNode policy) {
        String name = PolicyDescriber.name(policy);
        restricted.addAll(Json.texts(policy, "to"));
        steps.add(new Step(
                sign,
                name + ", " + PolicyDescriber.rule(policy),
                () -> PolicyDescriber.warnOfLiveKeys(
                        terminal,
                        file.at(entry.line(), () -> client.set(entry.object(), entry.name(), entry.fields())))));
        if (!policy.path("allowed").asBoolean(false)) {
            refusals.add(
                    file.messageAt(
                            entry.line(),
                            "You may not set " + name
                                    + ". That takes MANAGE. A row filter also takes it for each mask that restricts you there."));
        }
    }

    private void addExtra(JsonNode policy, boolean prune) {
        Securable object = Securable.of(policy);
        String name = Json.text(policy, "name");
        steps.add(Step.extra(prune, PolicyDescriber.name(policy), () -> client.delete(object, name)));
        if (prune && !client.mayDelete(object, name)) {
            refusals.add("You may not delete " + PolicyDescriber.name(policy) + ". That takes MANAGE.");
        }
    }

    /** The server does not know the groups that the file creates, so it checks the rest of the policy with a group that it knows. */
    private ObjectNode withoutNewGroups(ObjectNode fields) {
        ObjectNode known = fields.deepCopy();
        if (fields.has("to")) {
            known.set(
                    "to",
                    Json.of(Json.texts(fields, "to").stream()
                            .map(name -> newGroups.contains(name) ? PrivilegeGrant.EVERYONE : name)
                            .toList()));
        }
        if (fields.has("except")) {
            known.set(
                    "except",
                    Json.of(Json.texts(fields, "except").stream()
                            .filter(name -> !newGroups.contains(name))
                            .toList()));
        }
        if (fields.has("row_filter")) {
            known.put(
                    "row_filter",
                    GROUP_TEST
                            .matcher(Json.text(fields, "row_filter"))
                            .replaceAll(test -> newGroups.contains(groupIn(test))
                                    ? "is_account_group_member('" + PrivilegeGrant.EVERYONE + "'"
                                    : "$0"));
        }
        return known;
    }

    /** Returns the names of the users, groups and services that a policy mentions. */
    static Stream<String> principalsOf(JsonNode policy) {
        return Stream.concat(
                Stream.of("to", "except").flatMap(field -> Json.texts(policy, field).stream()),
                GROUP_TEST.matcher(Json.text(policy, "row_filter")).results().map(PolicyPlan::groupIn));
    }

    private static String groupIn(MatchResult test) {
        return test.group(1).replace("''", "'");
    }

    private static String identityOf(JsonNode policy) {
        return PolicyDescriber.name(policy).toLowerCase(Locale.ROOT);
    }

    List<Step> steps() {
        return steps;
    }

    List<String> refusals() {
        return refusals;
    }

    /** Says whether a policy in the catalog has this group in {@code to}, before or after the apply. */
    boolean restricts(String group) {
        return restricted.contains(group);
    }

    boolean restrictsAnyone() {
        return !restricted.isEmpty();
    }
}
