package io.keydesk.policy;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Equivalence;
import io.keydesk.core.StoragePath;
import io.keydesk.object.Securable;
import io.keydesk.storage.ManagedStorage;
import io.keydesk.table.column.Column;
import io.keydesk.table.column.PlainTypes;
import io.keydesk.table.column.StructFields;
import io.keydesk.table.conversion.IcebergReads;
import io.keydesk.table.state.FilteredCopy;
import io.keydesk.table.state.FormatState;
import io.keydesk.table.state.TableDetails;
import io.keydesk.table.state.TableState;
import io.keydesk.table.state.TableStateStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Works out the recipe of a reader's copy, and how the copy is shown. Both are kept, since they cost more than the rest of a request. */
@Component
class CopyViews {
    static final String VERSION_PROPERTY = "keydesk.filtered-from-version";

    /** A column takes about two kilobytes here. */
    private static final int MAX_COLUMNS_KEPT = 10_000;

    /** The cache of states gives the same object for as long as a table is unchanged. A policy's number stands for all that it says. */
    private record RecipeKey(
            UUID tableId, Equivalence.Wrapper<TableState> state, StoragePath storage, List<List<Object>> demands) {}

    /** A recipe, with the table's state that it was made for. */
    final class View {
        final CopyRecipe recipe;
        private final TableState source;
        private volatile @Nullable TableDetails shown;

        private View(CopyRecipe recipe, TableState source) {
            this.recipe = recipe;
            this.source = source;
        }

        TableDetails details() {
            Map<String, String> properties = new TreeMap<>(Map.of(IcebergReads.PROPERTY, "true"));
            versions.sourceVersionOf(recipe.id()).ifPresent(version -> properties.put(VERSION_PROPERTY, version));
            TableDetails details = shown;
            if (details == null
                    || !requireNonNull(details.copy()).state().properties().equals(properties)) {
                TableState state = new TableState(
                        plainColumns(source), properties, source.comment(), FormatState.UNTRACKED, source.revision());
                details = TableDetails.ofCopy(recipe.folder(), new FilteredCopy(recipe.id(), state));
                shown = details;
            }
            return details;
        }
    }

    private final Cache<RecipeKey, View> views = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(MAX_COLUMNS_KEPT)
            .<RecipeKey, View>weigher((key, view) -> 1 + view.source.columns().size())
            .build();
    private final TableStateStore states;
    private final ManagedStorage managedStorage;
    private final StoredCopies versions;

    CopyViews(TableStateStore states, ManagedStorage managedStorage, StoredCopies versions) {
        this.states = states;
        this.managedStorage = managedStorage;
        this.versions = versions;
    }

    View of(List<Securable> chain, List<TablePolicies.Demand> demands) {
        Securable table = chain.get(chain.size() - 1);
        TableState state = states.of(table.id());
        StoragePath storage = managedStorage.of(chain);
        RecipeKey key = new RecipeKey(
                table.id(),
                Equivalence.identity().wrap(state),
                storage,
                demands.stream()
                        .map(demand -> List.<Object>of(
                                demand.policy().id(), demand.policy().set(), demand.filter(), demand.masked()))
                        .toList());
        return views.get(key, absent -> new View(CopyRecipe.of(table, state.columns(), demands, storage), state));
    }

    /** A column's metadata can hold values, as its default does. So only its name, type and comment are shown. */
    private static List<Column> plainColumns(TableState source) {
        List<JsonNode> fields = new ArrayList<>();
        for (Column column : source.columns()) {
            ObjectNode field = PlainTypes.field(
                    column.name(), PlainTypes.of(column).orElse(JsonNodeFactory.instance.stringNode("void")));
            if (column.comment() != null) {
                field.withObject("/metadata").put("comment", column.comment());
            }
            fields.add(field);
        }
        return StructFields.toColumns(fields, List.of());
    }
}
