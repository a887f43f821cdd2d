package io.keydesk.cli.policy;

import io.keydesk.cli.http.CatalogClient;
import io.keydesk.cli.http.CommandException;
import io.keydesk.cli.http.Json;
import io.keydesk.cli.http.UrlSyntax;
import io.keydesk.cli.shell.Securable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** This record calls the routes of row filters and column masks. */
public record PolicyClient(CatalogClient server) {
    /** @param within is null for the whole metastore */
    public List<JsonNode> listIn(@Nullable String within) {
        return list(UrlSyntax.query("/policies", "within", within));
    }

    /** Returns the policies of an object and of its containers. */
    List<JsonNode> listOn(Securable object, boolean includeEnded) {
        return list(UrlSyntax.query("/policies" + object.path(), "include_ended", includeEnded));
    }

    private List<JsonNode> list(String path) {
        return server.keydesk().listAll(path, "policies").toList();
    }

    JsonNode get(Securable object, String name) {
        return server.keydesk().get(path(object, name));
    }

    public JsonNode set(Securable object, String name, ObjectNode fields) {
        return server.keydesk().send("PUT", path(object, name), fields);
    }

    /** Returns the policy as the server spells it, with the fields {@code changed} and {@code allowed}. */
    public JsonNode dryRun(Securable object, String name, ObjectNode fields) {
        return set(object, name, fields.deepCopy().put("dry_run", true));
    }

    /** A deletion has no dry run. It takes the same right as setting a mask by a tag, which suits every object. */
    public boolean mayDelete(Securable object, String name) {
        return dryRun(object, name, Json.object("mask", "NULL", "column_tag", "any"))
                .path("allowed")
                .asBoolean(false);
    }

    public void delete(Securable object, String name) {
        server.keydesk().delete(path(object, name));
    }

    private static String path(Securable object, String name) {
        if (name.isEmpty()) {
            throw new CommandException("The policy's name must not be empty.");
        }
        return "/policies" + object.path() + "/" + UrlSyntax.encode(name);
    }
}
