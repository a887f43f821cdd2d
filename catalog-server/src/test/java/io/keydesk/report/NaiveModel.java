package io.keydesk.report;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Access as docs/privileges.md words it, in the plainest way: sets, and no history. Everything has a fixed key apart from its name. */
final class NaiveModel {
    static final String CATALOG = "c";

    record Held(String principal, String object, String privilege) {}

    final Set<Held> held = new HashSet<>();
    /** From a member to its groups. */
    final Map<String, Set<String>> groups = new HashMap<>();

    final Map<String, Set<String>> claims = new HashMap<>();
    final Set<String> disabled = new HashSet<>();
    final Map<String, String> parents = new TreeMap<>();
    final Map<String, String> names = new HashMap<>();

    String fullName(String object) {
        return parents.containsKey(object)
                ? fullName(parents.get(object)) + "." + names.get(object)
                : names.get(object);
    }

    List<String> tables() {
        return parents.keySet().stream()
                .filter(object -> object.startsWith("t"))
                .toList();
    }

    boolean isOrIsIn(String member, String group) {
        return member.equals(group)
                || Stream.concat(
                                groups.getOrDefault(member, Set.of()).stream(),
                                claims.getOrDefault(member, Set.of()).stream())
                        .anyMatch(above -> isOrIsIn(above, group));
    }

    boolean can(String user, String action, String table) {
        String schema = parents.get(table);
        boolean usesCatalog = has(user, "USE CATALOG", CATALOG);
        boolean uses = usesCatalog && has(user, "USE SCHEMA", schema);
        return !disabled.contains(user)
                && switch (action) {
                    case "READ" -> uses && has(user, "SELECT", table);
                    case "WRITE" -> uses && has(user, "MODIFY", table);
                    default ->
                        holds(user, "OWNER", CATALOG)
                                || (usesCatalog && holds(user, "OWNER", schema))
                                || (uses && has(user, "MANAGE", table));
                };
    }

    private boolean has(String user, String privilege, String object) {
        return holds(user, "OWNER", object)
                || Stream.iterate(object, Objects::nonNull, parents::get)
                        .anyMatch(level -> holds(user, privilege, level)
                                || (!privilege.equals("MANAGE") && holds(user, "ALL PRIVILEGES", level)));
    }

    private boolean holds(String user, String privilege, String object) {
        return held.stream()
                .anyMatch(one -> one.object().equals(object)
                        && one.privilege().equals(privilege)
                        && (one.principal().equals("account users") || isOrIsIn(user, one.principal())));
    }
}
