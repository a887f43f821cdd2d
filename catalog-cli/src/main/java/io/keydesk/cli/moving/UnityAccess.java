package io.keydesk.cli.moving;

import io.keydesk.cli.http.Http;
import io.keydesk.cli.http.Json;
import io.keydesk.cli.http.Problem;
import io.keydesk.cli.http.Server;
import io.keydesk.cli.shell.Securable;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A Unity Catalog source's users, grants and owners. A second run undoes nothing that an admin has changed here since the first. */
final class UnityAccess {
    private static final Securable METASTORE = new Securable("metastore", "metastore");
    /** Unity Catalog's own administrator, for which no identity provider vouches. */
    private static final String BUILT_IN = "admin";

    private final Server source;
    private final Target target;
    private final Set<String> principals = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<Securable> notTheSources = new HashSet<>();
    private final List<Item> grants = new ArrayList<>();
    private final Deque<Item> owners = new ArrayDeque<>();
    private final Map<Securable, List<JsonNode>> histories = new HashMap<>();
    /** Only a Keydesk has expiries and reasons, and its grants must not outlive them here. */
    private final Map<List<Object>, JsonNode> terms = new HashMap<>();

    UnityAccess(Server source, Target target) {
        this.source = source;
        this.target = target;
    }

    /** Only an admin may list users, so this also refuses a token that would see just a part of the source. */
    List<Item> users() {
        List<JsonNode> theirs = asAdmin(
                "KEYDESK_SOURCE_TOKEN must be the token of the source's admin", () -> source.scimList("/Users"));
        Server here = target.server();
        Set<String> users = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        asAdmin("An import from Unity Catalog takes an admin here", () -> here.scimList("/Users"))
                .forEach(user -> users.add(Server.principalName(user)));
        target.refuseItself(source.unity());
        principals.addAll(users);
        here.scimList("/Groups").forEach(group -> principals.add(Server.principalName(group)));
        here.own()
                .all("/service-principals", "service_principals")
                .forEach(service -> principals.add(Json.text(service, "name")));
        List<Item> items =
                new ArrayList<>(theirs.stream().map(user -> user(user, users)).toList());
        if (isKeydesk()) {
            source.scimList("/Groups").forEach(group -> byHand("group", Server.principalName(group), items));
            source.own()
                    .all("/service-principals", "service_principals")
                    .forEach(service -> byHand("service", Json.text(service, "name"), items));
            source.own()
                    .all("/grants", "grants")
                    .forEach(row -> terms.put(
                            List.of(Securable.of(row), Json.text(row, "principal"), Json.text(row, "privilege")), row));
        }
        return items;
    }

    private void byHand(String type, String name, List<Item> items) {
        if (!principals.contains(name)) {
            items.add(Item.skipped(new Securable(type, name), "Only users are imported" + Decision.COME_BACK));
        }
    }

    /** Unity Catalog answers a route that it does not know with a plain 404, or with 500. */
    private boolean isKeydesk() {
        try {
            return source.own().get("/grants?max_results=1").has("grants");
        } catch (Problem e) {
            if (e.status() == 0 || e.status() == 503) {
                throw e;
            }
            return false;
        }
    }

    private static List<JsonNode> asAdmin(String rule, Supplier<List<JsonNode>> list) {
        try {
            return list.get();
        } catch (Problem e) {
            throw e.status() == 401 || e.status() == 403 ? new Problem(rule + ": " + e.getMessage()) : e;
        }
    }

    private Item user(JsonNode user, Set<String> users) {
        String name = Server.principalName(user);
        return new Item(new Securable("user", name), List.of(), () -> {
            if (name.equals(BUILT_IN) || !user.path("active").asBoolean(true)) {
                return Decision.skip(
                        name.equals(BUILT_IN)
                                ? "It is the source's built-in admin, whose objects become yours."
                                : "It is deactivated there.");
            }
            if (users.contains(name)) {
                return Decision.present();
            }
            if (!principals.add(name)) {
                return Decision.skip("A group or service has that name here.");
            }
            return Decision.bring(() -> target.server()
                    .scim()
                    .post("/Users", Json.object("userName", name, "displayName", user.get("displayName"))));
        });
    }

    void leaveAlone(Securable container) {
        notTheSources.add(container);
    }

    void readMetastore() {
        read(METASTORE, Json.object());
    }

    void read(Securable object, JsonNode info) {
        for (JsonNode held : Json.list(source.unity().get("/permissions" + object.path()), "privilege_assignments")) {
            String principal = Json.text(held, "principal");
            for (String privilege : Json.texts(held, "privileges")) {
                grants.add(item(
                        "grant",
                        privilege + " on " + object + " to " + principal,
                        object,
                        principal,
                        () -> grant(object, principal, privilege)));
            }
        }
        String owner = Json.text(info, "owner");
        if (!owner.isEmpty() && !owner.equals(BUILT_IN)) {
            owners.push(item("owner", owner + " of " + object, object, owner, () -> transfer(object, owner)));
        }
    }

    List<Item> grantsAndOwners() {
        return Stream.concat(grants.stream(), owners.stream()).toList();
    }

    private Item item(String type, String name, Securable object, String principal, Supplier<Decision> decide) {
        return new Item(new Securable(type, name), List.of(object, new Securable("user", principal)), () -> {
            if (notTheSources.contains(object)) {
                return Decision.skip("The " + object + " was here before, and may hold more than the source's does.");
            }
            return principals.contains(principal)
                    ? decide.get()
                    : Decision.skip("There is no user, group or service " + principal + " here" + Decision.COME_BACK);
        });
    }

    private Decision grant(Securable object, String principal, String privilege) {
        List<JsonNode> earlier = history(object).stream()
                .filter(row -> Json.text(row, "principal").equalsIgnoreCase(principal)
                        && Json.text(row, "privilege").equals(privilege)
                        && !Json.text(row, "reason").equals(Target.BORROWED))
                .toList();
        if (!earlier.isEmpty()) {
            return earlier.stream().anyMatch(row -> !row.hasNonNull("revoked_at"))
                    ? Decision.present()
                    : Decision.skip("It has been revoked here.");
        }
        JsonNode term = terms.getOrDefault(List.of(object, principal, privilege), Json.object());
        JsonNode change = object.change(
                principal,
                "add",
                List.of(privilege),
                "expires_at",
                Json.textOrNull(term, "expires_at"),
                "reason",
                term.path("reason").asString("imported"));
        return Decision.bring(() -> target.change(change));
    }

    private Decision transfer(Securable object, String owner) {
        List<JsonNode> ownerships = history(object).stream()
                .filter(row -> Json.text(row, "privilege").equals("OWNER"))
                .toList();
        String now = ownerships.isEmpty() ? target.me() : Json.text(ownerships.get(ownerships.size() - 1), "principal");
        if (now.equalsIgnoreCase(owner)) {
            return Decision.present();
        }
        return ownerships.size() > 1 || !now.equals(target.me())
                ? Decision.skip("It has been given to " + now + " here.")
                : Decision.bring(() -> target.server().unity().patch(Target.path(object), Json.object("owner", owner)));
    }

    /** The grants that the object has ever had here, without those of earlier objects of its name. */
    private List<JsonNode> history(Securable object) {
        return histories.computeIfAbsent(
                object,
                key -> (object.equals(METASTORE) ? Optional.<JsonNode>of(Json.object()) : target.find(object))
                        .map(here -> target.server()
                                .own()
                                .all(Http.query("/grants", "securable", object.name(), "include_ended", true), "grants")
                                .filter(row -> Json.text(row, "securable_type").equals(object.type())
                                        && Instant.parse(Json.text(row, "granted_at"))
                                                        .toEpochMilli()
                                                >= here.path("created_at").asLong(0))
                                .toList())
                        .orElse(List.of()));
    }
}
