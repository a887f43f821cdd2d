package io.keydesk.cli.grantfile;

import io.keydesk.cli.http.CatalogClient;
import io.keydesk.cli.http.CommandException;
import io.keydesk.cli.http.Json;
import io.keydesk.cli.principals.ScimDirectory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/**
 * This record lists what must change for the groups that a file names to have its members. It never drops a group, since groups
 * belong to no one catalog.
 *
 * @param existingGroups names the group of each step that changes the members of a group that exists already
 * @param newGroups holds the names of those that do not exist yet, in any letter case
 * @param unread says that the caller may not read groups, so that nothing is known of them
 */
record GroupPlan(List<Step> steps, Map<Step, String> existingGroups, Set<String> newGroups, boolean unread) {
    private static final String ROUTE = "/Groups";

    static GroupPlan compute(CatalogClient server, GrantFile file, boolean prune) {
        ScimDirectory scim = new ScimDirectory(server);
        GroupPlan plan = new GroupPlan(
                new ArrayList<>(),
                new HashMap<>(),
                new TreeSet<>(String.CASE_INSENSITIVE_ORDER),
                !file.groups().isEmpty() && !mayRead(scim));
        if (plan.unread) {
            return plan;
        }
        Map<GrantFile.GroupEntry, Optional<JsonNode>> groups = new LinkedHashMap<>();
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (GrantFile.GroupEntry entry : file.groups()) {
            Optional<JsonNode> group = file.at(entry.line(), () -> scim.findGroup(entry.name()));
            if (!names.add(entry.name())) {
                throw file.errorAt(entry.line(), "The group " + entry.name() + " is listed twice.");
            }
            if (entry.name().equalsIgnoreCase(PrivilegeGrant.EVERYONE)
                    || group.filter(found -> !isOwn(found)).isPresent()) {
                throw file.errorAt(
                        entry.line(),
                        "The members of " + entry.name()
                                + " are not set here: the group is built in, or comes from a directory.");
            }
            if (group.isEmpty()) {
                plan.newGroups.add(entry.name());
                plan.steps.add(new Step(
                        '+',
                        "group " + entry.name(),
                        () -> server.scim().post(ROUTE, Json.object("displayName", entry.name()))));
            }
            groups.put(entry, group);
        }
        groups.forEach((entry, group) -> plan.addMembers(
                scim,
                file,
                entry,
                group.map(found -> Json.list(found, "members")).orElse(List.of()),
                prune));
        return plan;
    }

    private static boolean mayRead(ScimDirectory scim) {
        try {
            var unused = scim.findGroup(PrivilegeGrant.EVERYONE);
            return true;
        } catch (CommandException e) {
            if (e.status() == 403) {
                return false;
            }
            throw e;
        }
    }

    /** Only an external id tells a directory's group from one of Keydesk's own. */
    static boolean isOwn(JsonNode group) {
        return !group.hasNonNull("externalId");
    }

    private void addMembers(
            ScimDirectory scim, GrantFile file, GrantFile.GroupEntry entry, List<JsonNode> current, boolean prune) {
        Map<String, String> extraById = new LinkedHashMap<>();
        Map<String, String> idByName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (JsonNode member : current) {
            extraById.put(Json.text(member, "value"), Json.text(member, "display"));
            idByName.put(Json.text(member, "display"), Json.text(member, "value"));
        }
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        entry.lineByMember().forEach((name, line) -> {
            String id = newGroups.contains(name)
                    ? name
                    : idByName.computeIfAbsent(name, absent -> file.at(line, () -> scim.id(name)));
            if (seen.add(id) && extraById.remove(id) == null) {
                addMemberStep(
                        entry,
                        new Step(
                                '+',
                                "member " + name + " of " + entry.name(),
                                () -> edit(scim, entry, "add", scim.id(name))));
            }
        });
        extraById.forEach((id, name) -> addMemberStep(
                entry,
                Step.extra(prune, "member " + name + " of " + entry.name(), () -> edit(scim, entry, "remove", id))));
    }

    private void addMemberStep(GrantFile.GroupEntry group, Step step) {
        steps.add(step);
        if (!newGroups.contains(group.name())) {
            existingGroups.put(step, group.name());
        }
    }

    /** Returns the steps that create the new groups and fill them. */
    List<Step> creations() {
        return steps.stream().filter(step -> !existingGroups.containsKey(step)).toList();
    }

    /** Returns the additions or the removals of members, for those existing groups whose names pass the test. */
    List<Step> memberChanges(char sign, Predicate<String> groups) {
        return Step.withSign(sign, steps).stream()
                .filter(step -> Optional.ofNullable(existingGroups.get(step))
                        .filter(groups)
                        .isPresent())
                .toList();
    }

    private static void edit(ScimDirectory scim, GrantFile.GroupEntry entry, String verb, String memberId) {
        scim.patch(
                ROUTE,
                scim.group(entry.name()),
                ScimDirectory.operation(verb, "members", List.of(Json.object("value", memberId))));
    }
}
