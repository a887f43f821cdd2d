package io.keydesk.policy;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import io.keydesk.core.Failure;
import io.keydesk.core.Name;
import io.keydesk.lineage.ColumnIds;
import io.keydesk.policy.filter.SparkFilter;
import io.keydesk.table.column.Column;
import io.keydesk.table.column.PlainTypes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.json.JsonMapper;

/** A table's columns, as policies are checked against them. */
final class TableColumns {
    private final Map<String, SparkFilter.TypedColumn> byName = new HashMap<>();
    /** The names that renamed Delta columns had before their table mapped columns, and so before they had ids. */
    private final Set<String> formerNames = new HashSet<>();

    private final ColumnIds ids;

    TableColumns(List<Column> columns) {
        this.ids = new ColumnIds(columns);
        for (int position = 0; position < columns.size(); position++) {
            Column column = columns.get(position);
            byName.put(Name.fold(column.name()), new SparkFilter.TypedColumn(position, PlainTypes.textOf(column)));
            String physicalName = Name.fold(JsonMapper.shared()
                    .readTree(column.typeJson())
                    .at("/metadata/delta.columnMapping.physicalName")
                    .asString(""));
            if (!physicalName.equals(Name.fold(column.name()))) {
                formerNames.add(physicalName);
            }
        }
    }

    SparkFilter filters() {
        return new SparkFilter(byName);
    }

    /** Returns the column as it is now, or empty if the table has none of this name. */
    Optional<PolicyRule.PinnedColumn> find(String name) {
        return ids.find(name)
                .map(ref -> new PolicyRule.PinnedColumn(
                        ref.name(),
                        ref.id(),
                        requireNonNull(byName.get(Name.fold(name))).type()));
    }

    /** Says why the demand cannot be met, in words that any reader of the table may see. It is empty if it can be. */
    Optional<String> flawIn(TablePolicies.Demand demand) {
        DataPolicy policy = demand.policy();
        Optional<String> changed = Streams.concat(
                        policy.rule().pinned().stream(),
                        demand.masked().stream(),
                        policy.rule().namedColumns().map(name -> new PolicyRule.PinnedColumn(name, null, null)))
                .flatMap(column -> changeOf(column).stream())
                .findFirst();
        try {
            filters().check(demand.filter());
        } catch (SparkFilter.Mismatch e) {
            changed = changed.or(() ->
                    Optional.of("the column " + Failure.quote(e.column()) + ", whose type does not suit its filter"));
        }
        return changed.map(column -> "The policy " + policy.name() + " needs " + column + ".");
    }

    private Optional<String> changeOf(PolicyRule.PinnedColumn expected) {
        PolicyRule.PinnedColumn now = find(expected.name()).orElse(null);
        String column = "the column " + Failure.quote(expected.name());
        if (now == null) {
            return Optional.of(column + ", which the table does not have, or has under another name");
        }
        if (expected.id() != null
                ? !expected.id().equals(now.id())
                : expected.type() != null && formerNames.contains(Name.fold(expected.name()))) {
            return Optional.of(column + ", whose name another column has taken");
        }
        return expected.type() == null || expected.type().equals(now.type())
                ? Optional.empty()
                : Optional.of(column + ", whose type has changed");
    }
}
