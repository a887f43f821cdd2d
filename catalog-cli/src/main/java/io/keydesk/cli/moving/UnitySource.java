package io.keydesk.cli.moving;

import io.keydesk.cli.http.Http;
import io.keydesk.cli.http.Json;
import io.keydesk.cli.http.Server;
import io.keydesk.cli.shell.Securable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A server with Unity Catalog's API. Objects come first, then grants, and owners last, so that the importer can make all of them. */
final class UnitySource {
    /** The property by which a catalog or schema here is known to be the source's, and not just called the same. */
    static final String ORIGIN = "keydesk.imported-from";

    private final Server source;
    private final Target target;
    private final UnityAccess access;
    private final List<Item> items = new ArrayList<>();
    /** A view needs what it reads, which is older. */
    private final List<Map.Entry<Long, Item>> views = new ArrayList<>();

    UnitySource(Server source, Target target) {
        this.source = source;
        this.target = target;
        this.access = new UnityAccess(source, target);
    }

    List<Item> items(List<String> only) {
        items.addAll(access.users());
        Http unity = source.unity();
        List<JsonNode> catalogs = only.isEmpty()
                ? unity.all("/catalogs", "catalogs").toList()
                : only.stream()
                        .distinct()
                        .map(name -> unity.get("/catalogs/" + Http.encode(name)))
                        .toList();
        for (JsonNode catalog : catalogs) {
            String name = Json.text(catalog, "name");
            container(new Securable("catalog", name), catalog, "id");
            unity.all(Http.query("/schemas", "catalog_name", name), "schemas").forEach(schema -> schema(name, schema));
        }
        views.stream().sorted(Map.Entry.comparingByKey()).forEach(view -> items.add(view.getValue()));
        if (only.isEmpty()) {
            access.readMetastore();
            notMoved(
                    "/credentials",
                    "credentials",
                    "credential",
                    "",
                    "Its role must trust this server first: then use keydesk storage-credentials create.");
            notMoved(
                    "/external-locations",
                    "external_locations",
                    "external_location",
                    "",
                    "It needs a storage credential: then use keydesk external-locations create.");
        }
        items.addAll(access.grantsAndOwners());
        return items;
    }

    private void container(Securable object, JsonNode info, String idField) {
        String id = Json.text(info, idField);
        ObjectNode properties = (info.path("properties").isObject()
                        ? info.path("properties").asObject()
                        : Json.object())
                .put(ORIGIN, id);
        items.add(Item.of(object, () -> {
            if (target.find(object)
                    .filter(here -> !Json.text(here.path("properties"), ORIGIN).equals(id))
                    .isPresent()) {
                access.leaveAlone(object);
                return Decision.present()
                        .noting(
                                "It was here before, so it keeps its own grants and owner, and those reach what is imported into it.");
            }
            Decision decision =
                    target.container(object, Json.object("comment", info.get("comment"), "properties", properties));
            return decision.noting(
                    decision.outcome() == Decision.Outcome.IMPORTED && info.hasNonNull("storage_root")
                            ? "Its storage root stays the source's, so new managed tables go under this server's."
                            : "");
        }));
        access.read(object, info);
    }

    private void schema(String catalog, JsonNode info) {
        String schema = catalog + "." + Json.text(info, "name");
        container(new Securable("schema", schema), info, "schema_id");
        String in = Http.query("", "catalog_name", catalog, "schema_name", Json.text(info, "name"));
        for (String type : List.of("function", "volume", "table")) {
            source.unity().all("/" + type + "s" + in, type + "s").forEach(found -> {
                Securable object = new Securable(type, schema + "." + Json.text(found, "name"));
                Item item = Item.of(object, () -> new UnityObject(source, target, object, found.asObject()).decide());
                if (found.hasNonNull("view_definition")) {
                    views.add(Map.entry(found.path("created_at").asLong(0), item));
                } else {
                    items.add(item);
                }
                access.read(object, found);
            });
        }
        notMoved(
                "/models" + in,
                "registered_models",
                "registered_model",
                schema + ".",
                "A model's files lie in a folder that its catalog chose: log it again here.");
    }

    private void notMoved(String path, String field, String type, String parent, String why) {
        if (source.unity().find(path).isPresent()) {
            source.unity()
                    .all(path, field)
                    .forEach(found ->
                            items.add(Item.skipped(new Securable(type, parent + Json.text(found, "name")), why)));
        }
    }
}
