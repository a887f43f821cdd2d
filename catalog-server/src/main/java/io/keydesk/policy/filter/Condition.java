package io.keydesk.policy.filter;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A row filter, or a part of one. It is stored as JSON, so the names of these records and of their components must not change. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface Condition {
    record Constant(boolean value) implements Condition {
        public static final Condition TRUE = new Constant(true);
    }

    record And(List<Condition> parts) implements Condition {}

    record Or(List<Condition> parts) implements Condition {}

    record Not(Condition part) implements Condition {}

    /** @param operator one of =, <>, <, <=, > and >= */
    record Comparison(Operand left, String operator, Operand right) implements Condition {}

    /** @param values none of them is a column */
    record In(Operand.ColumnName column, List<Operand> values) implements Condition {}

    record IsNull(Operand.ColumnName column) implements Condition {}

    record InGroup(UUID groupId) implements Condition {}

    /** Returns the conditions that this one is made of. */
    default List<Condition> children() {
        if (this instanceof And and) {
            return and.parts();
        }
        if (this instanceof Or or) {
            return or.parts();
        }
        return this instanceof Not not ? List.of(not.part()) : List.of();
    }

    /** Returns the names of the columns that the condition reads. */
    default Stream<String> columns() {
        if (this instanceof Comparison comparison) {
            return Stream.of(comparison.left(), comparison.right())
                    .filter(Operand.ColumnName.class::isInstance)
                    .map(column -> ((Operand.ColumnName) column).name());
        }
        if (this instanceof In in) {
            return Stream.of(in.column().name());
        }
        return this instanceof IsNull isNull
                ? Stream.of(isNull.column().name())
                : children().stream().flatMap(Condition::columns);
    }

    /** Returns the groups whose members get fewer rows, or with {@code negated} false those whose members get more. */
    default Stream<UUID> groups(boolean negated) {
        if (this instanceof InGroup test) {
            return negated ? Stream.empty() : Stream.of(test.groupId());
        }
        return children().stream().flatMap(child -> child.groups(negated != this instanceof Not));
    }
}
