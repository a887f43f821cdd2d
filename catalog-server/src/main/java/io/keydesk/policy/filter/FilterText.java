package io.keydesk.policy.filter;

import static java.util.stream.Collectors.joining;

import io.keydesk.core.Failure;
import io.keydesk.core.Name;
import java.util.UUID;
import java.util.function.Function;

/** Writes a row filter for people, in a form that the parser reads back as the same filter. */
public final class FilterText {
    private final Function<UUID, Name> groupNames;

    public FilterText(Function<UUID, Name> groupNames) {
        this.groupNames = groupNames;
    }

    public String of(Condition condition) {
        if (condition instanceof Condition.And || condition instanceof Condition.Or) {
            return condition.children().stream()
                    .map(this::nested)
                    .collect(joining(condition instanceof Condition.And ? " AND " : " OR "));
        }
        if (condition instanceof Condition.Not not) {
            return not.part() instanceof Condition.In || not.part() instanceof Condition.IsNull
                    ? test(not.part(), "NOT ")
                    : "NOT " + (not.part() instanceof Condition.Not ? "(" + of(not.part()) + ")" : nested(not.part()));
        }
        if (condition instanceof Condition.Comparison comparison) {
            return of(comparison.left()) + " " + comparison.operator() + " " + of(comparison.right());
        }
        if (condition instanceof Condition.InGroup test) {
            return FilterParser.GROUP_TEST + "("
                    + quoted(groupNames.apply(test.groupId()).toString()) + ")";
        }
        return condition instanceof Condition.Constant constant
                ? (constant.value() ? "TRUE" : "FALSE")
                : test(condition, "");
    }

    private String nested(Condition part) {
        return part instanceof Condition.And || part instanceof Condition.Or ? "(" + of(part) + ")" : of(part);
    }

    private static String test(Condition condition, String not) {
        if (condition instanceof Condition.In in) {
            return of(in.column()) + " " + not + "IN "
                    + in.values().stream().map(FilterText::of).collect(joining(", ", "(", ")"));
        }
        return of(((Condition.IsNull) condition).column()) + " IS " + not + "NULL";
    }

    static String of(Operand operand) {
        if (operand instanceof Operand.ColumnName column) {
            return needsBackticks(column.name()) ? "`" + column.name().replace("`", "``") + "`" : column.name();
        }
        if (!(operand instanceof Operand.Literal literal)) {
            return FilterParser.CURRENT_USER + "()";
        }
        return switch (literal.form()) {
            case STRING -> quoted(literal.text());
            case NUMBER, BOOLEAN -> literal.text();
            case DATE, TIMESTAMP -> literal.form() + " " + quoted(literal.text());
        };
    }

    /** The parser knows best which names are keywords. */
    private static boolean needsBackticks(String name) {
        try {
            return !name.matches("\\w+")
                    || !new FilterParser(group -> new UUID(0, 0))
                            .parse(name + " IS NULL")
                            .equals(new Condition.IsNull(new Operand.ColumnName(name)));
        } catch (Failure keyword) {
            return true;
        }
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
