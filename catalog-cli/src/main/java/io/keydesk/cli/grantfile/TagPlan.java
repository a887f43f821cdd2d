package io.keydesk.cli.grantfile;

import static java.util.Objects.requireNonNull;

import io.keydesk.cli.http.CatalogClient;
import io.keydesk.cli.http.GrantChangeClient;
import io.keydesk.cli.http.GrantChangeException;
import io.keydesk.cli.http.Json;
import io.keydesk.cli.http.UrlSyntax;
import io.keydesk.cli.shell.Securable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * This record lists what must change for the tags in a catalog to match a file.
 *
 * @param changes holds the request that makes each step, in the order of the steps
 */
record TagPlan(List<Step> steps, Map<Step, ObjectNode> changes, List<String> refusals) {
    private static final String ROUTE = "/tag-changes";

    /** Returns the tags that stand directly on the catalog and on all that it holds. */
    static List<JsonNode> listIn(CatalogClient server, String catalog) {
        return server.keydesk()
                .listAll(UrlSyntax.query("/tagged", "within", catalog, "inherited", false), "items")
                .toList();
    }

    /** A file without the key leaves all tags alone, so that pruning with a file from before there were tags removes none. */
    static TagPlan compute(CatalogClient server, GrantFile file, String catalog, boolean prune) {
        TagPlan plan = new TagPlan(new ArrayList<>(), new LinkedHashMap<>(), new ArrayList<>());
        if (file.tags().isEmpty()) {
            return plan;
        }
        Map<String, JsonNode> held = new LinkedHashMap<>();
        listIn(server, catalog).forEach(tag -> held.put(identityOf(tag), tag));
        Map<String, GrantFile.TagEntry> wanted = new HashMap<>();
        List<Integer> lines = new ArrayList<>();
        for (GrantFile.TagEntry entry : file.tags().get()) {
            file.checkInCatalog(entry.object(), catalog, entry.line());
            ObjectNode change =
                    change(entry.object(), entry.column(), entry.key()).put("value", entry.value());
            GrantFile.TagEntry earlier = wanted.putIfAbsent(identityOf(change), entry);
            if (earlier != null && !earlier.value().equals(entry.value())) {
                throw file.errorAt(entry.line(), "Line " + earlier.line() + " has the same tag with another value.");
            }
            JsonNode current = held.remove(identityOf(change));
            if (earlier == null
                    && (current == null || !Json.text(current, "value").equals(entry.value()))) {
                plan.add(new Step(current == null ? '+' : '~', describe(change), null), change);
                lines.add(entry.line());
            }
        }
        for (JsonNode extra : held.values()) {
            Step step = Step.extra(prune, describe(extra), null);
            if (prune) {
                plan.add(
                        step,
                        change(Securable.of(extra), Json.textOrNull(extra, "column"), Json.text(extra, "tag"))
                                .put("removed", true));
            } else {
                plan.steps.add(step);
            }
        }
        try {
            new GrantChangeClient(server.keydesk(), ROUTE)
                    .dryRun(List.copyOf(plan.changes.values())).stream()
                            .filter(tried -> tried.hasNonNull("refusal"))
                            .forEach(tried -> plan.refusals.add(Json.text(tried, "refusal")));
        } catch (GrantChangeException e) {
            throw e.index() < lines.size() ? file.errorAt(lines.get(e.index()), e.getMessage()) : e;
        }
        return plan;
    }

    private void add(Step step, ObjectNode change) {
        steps.add(step);
        changes.put(step, change);
    }

    private static ObjectNode change(Securable object, @Nullable String column, String key) {
        return Json.object("securable_type", object.type(), "securable", object.name(), "column", column, "tag", key);
    }

    private static String identityOf(JsonNode tag) {
        return String.join("\n", Securable.of(tag).toString(), Json.text(tag, "column"), Json.text(tag, "tag"))
                .toLowerCase(Locale.ROOT);
    }

    private static String describe(JsonNode tag) {
        String value = Json.text(tag, "value");
        return "tag " + Json.text(tag, "tag") + (value.isEmpty() ? "" : "=" + value) + " on "
                + (tag.hasNonNull("column") ? "column " + Json.text(tag, "column") + " of " : "") + Securable.of(tag);
    }

    /** Makes the steps that have this sign. */
    void apply(CatalogClient server, char sign) {
        new GrantChangeClient(server.keydesk(), ROUTE)
                .applyInBatches(Step.withSign(sign, steps).stream()
                        .map(step -> requireNonNull(changes.get(step)))
                        .toList());
    }
}
