package io.keydesk.rig;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Calls the routes of row filters and column masks. An object's type follows from the number of parts in its name. */
public record Policies(Api caller) {
    public static String path(String object) {
        String type = List.of("catalog", "schema", "table").get(object.split("\\.", -1).length - 1);
        return Api.OWN + "/policies/" + type + "/" + object;
    }

    public Reply set(String object, String name, Object... fields) {
        return caller.send("PUT", path(object) + "/" + name, Api.json(fields));
    }

    public Reply delete(String object, String name) {
        return caller.delete(path(object) + "/" + name);
    }

    /** @param column null for a tag on the object itself */
    public Reply tag(String object, @Nullable String column, String tag, Object... fields) {
        Map<String, Object> change = Api.json(fields);
        change.putAll(Api.json("securable_type", path(object).split("/", -1)[5], "securable", object, "tag", tag));
        if (column != null) {
            change.put("column", column);
        }
        return caller.post(Api.OWN + "/tag-changes", Api.json("changes", List.of(change)));
    }

    public List<JsonNode> copies(String within) {
        return caller.get(Api.OWN + "/filtered-copies?within=" + within)
                .ok()
                .required("copies")
                .valueStream()
                .toList();
    }

    /** Returns the id of the restricted folder that a dropped table has left, if it has. */
    public Optional<String> restrictedFolderOf(String table) {
        return caller.get(Api.OWN + "/restricted-folders?max_results=1000")
                .ok()
                .required("folders")
                .valueStream()
                .filter(folder -> folder.required("table").asString().equals(table))
                .map(folder -> folder.required("id").asString())
                .findFirst();
    }
}
