package io.keydesk.cli.moving;

import io.keydesk.cli.http.Json;
import io.keydesk.cli.http.Problem;
import io.keydesk.cli.http.Server;
import io.keydesk.cli.shell.Securable;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One table, view, volume or function of a Unity Catalog source. What it answers to a get is what a create takes here. */
record UnityObject(Server source, Target target, Securable object, ObjectNode info) {
    private static final String MANAGED_THERE =
            "It is managed there, where dropping it would delete its files: revoke its writers there instead.";

    Decision decide() {
        if (object.type().equals("function")) {
            return target.unlessHere(
                    object,
                    "routine_definition",
                    Json.text(info, "routine_definition"),
                    post(Json.object("function_info", info)));
        }
        if (object.type().equals("volume")) {
            return withFiles("volume", post(info.deepCopy().put("volume_type", "EXTERNAL")));
        }
        if (Json.text(info, "table_format").equals("ICEBERG")) {
            return new IcebergRest(source.iceberg(Json.text(info, "catalog_name")), IcebergRest.USUAL_SEPARATOR)
                    .decide(
                            target,
                            object,
                            List.of(Json.text(info, "schema_name")),
                            Json.text(info, "name"),
                            Json.text(info, "table_type").equals("VIEW"))
                    .noting(
                            Json.text(info, "table_type").equals("MANAGED")
                                    ? "It is managed there, where any drop but that of --remove-from-source would delete its files."
                                    : "");
        }
        if (!Json.text(info, "table_type").matches("MANAGED|EXTERNAL")) {
            return target.unlessHere(object, "view_definition", Json.text(info, "view_definition"), post(info));
        }
        if (!info.hasNonNull("data_source_format")) {
            return Decision.skip("The source does not say which format it has: use keydesk tables create.");
        }
        ObjectNode external = info.deepCopy().put("table_type", "EXTERNAL");
        boolean marked = info.path("properties").propertyNames().stream()
                .anyMatch(key -> key.matches("(?i)delta\\.feature\\.catalog(Managed|Owned).*"));
        if (!marked && !Json.text(info, "table_type").equals("MANAGED")) {
            return withFiles("table", post(external));
        }
        if (target.find(object).isEmpty()) {
            return withFiles("table", catalogManaged(external, marked));
        }
        Decision here = withFiles("table", Decision.present());
        return here.outcome() == Decision.Outcome.PRESENT ? unlessForked(here) : here;
    }

    private JsonNode commits(Server server) {
        return server.unity()
                .send(
                        "GET",
                        "/delta/preview/commits",
                        Json.object(
                                "table_id",
                                info.get("table_id"),
                                "table_uri",
                                info.get("storage_location"),
                                "start_version",
                                0));
    }

    /** Either side may refuse to tell, as once the table has its own owner. */
    private Decision unlessForked(Decision present) {
        try {
            long there = commits(source).path("latest_table_version").asLong(0);
            return there > commits(target.server()).path("latest_table_version").asLong(0)
                    ? Decision.skip(
                            "It is here, but the source has gone on to version " + there + ", so it has forked.")
                    : present;
        } catch (Problem e) {
            if (!e.isRefusal()) {
                throw e;
            }
            return present;
        }
    }

    private Decision catalogManaged(ObjectNode external, boolean marked) {
        JsonNode log;
        try {
            log = commits(source);
        } catch (Problem e) {
            if (e.status() == 403) {
                return Decision.skip(
                        "The source does not tell you whether it holds unpublished commits: there, give yourself USE CATALOG, USE SCHEMA and SELECT on it.");
            }
            if (marked || e.status() != 400) {
                throw e;
            }
            return post(external);
        }
        if (!log.path("commits").isEmpty()) {
            return Decision.skip("The source holds " + log.path("commits").size()
                    + " of its commits that are not known to be published: stop its writers, have one publish them and report that"
                    + " to the source (latest_backfilled_version " + Json.text(log, "latest_table_version")
                    + "), and import again.");
        }
        long latest = Math.max(0, log.path("latest_table_version").asLong(0));
        if (!marked && latest == 0) {
            return post(external);
        }
        return Decision.bring(() -> target.create(
                object,
                () -> target.server()
                        .own()
                        .post(
                                "/adopted-tables",
                                Json.object(
                                        "table",
                                        external,
                                        "table_id",
                                        info.get("table_id"),
                                        "latest_version",
                                        latest))));
    }

    private Decision post(JsonNode body) {
        return Decision.bring(() ->
                target.create(object, () -> target.server().unity().post(Target.route(object), body)));
    }

    private Decision withFiles(String type, Decision otherwise) {
        Decision decision =
                target.unlessHere(object, "storage_location", Json.text(info, "storage_location"), otherwise);
        if (!Json.text(info, type + "_type").equals("EXTERNAL")) {
            return decision.noting(MANAGED_THERE);
        }
        return decision.removable(() -> {
            if (!source.unity().get(Target.path(object)).path(type + "_id").equals(info.path(type + "_id"))) {
                throw new Problem("Another " + type + " has taken its name there.");
            }
            source.unity().delete(Target.path(object));
        });
    }
}
