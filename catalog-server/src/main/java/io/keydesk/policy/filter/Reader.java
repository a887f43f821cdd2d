package io.keydesk.policy.filter;

import io.keydesk.core.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/**
 * Someone for whom policies are resolved. A token can leave its groups out, so a membership that takes rows away counts on less
 * evidence than one that gives rows. It is stored with a filtered copy.
 *
 * @param surely the ids of the reader and of the groups that it is in for this request
 * @param possibly those, and the groups that its newest token named
 */
public record Reader(Name name, Set<UUID> surely, Set<UUID> possibly) {
    /** Replaces {@code current_user()} and the tests of groups by constants, and leaves out what they decide. */
    public Condition resolve(Condition condition) {
        return resolve(condition, false);
    }

    private Condition resolve(Condition condition, boolean negated) {
        if (condition instanceof Condition.InGroup test) {
            return new Condition.Constant((negated ? possibly : surely).contains(test.groupId()));
        }
        if (condition instanceof Condition.Not not) {
            Condition part = resolve(not.part(), !negated);
            return part instanceof Condition.Constant constant
                    ? new Condition.Constant(!constant.value())
                    : new Condition.Not(part);
        }
        if (condition instanceof Condition.And and) {
            return join(and.parts(), negated, /* decisive= */ false, Condition.And::new);
        }
        if (condition instanceof Condition.Or or) {
            return join(or.parts(), negated, /* decisive= */ true, Condition.Or::new);
        }
        if (condition instanceof Condition.In in) {
            return new Condition.In(
                    in.column(), in.values().stream().map(this::resolve).toList());
        }
        return condition instanceof Condition.Comparison comparison ? resolveComparison(comparison) : condition;
    }

    /** @param decisive the constant that decides the whole, which is false for AND and true for OR */
    private Condition join(
            List<Condition> parts, boolean negated, boolean decisive, Function<List<Condition>, Condition> joined) {
        List<Condition> open = new ArrayList<>();
        for (Condition part : parts) {
            Condition resolved = resolve(part, negated);
            if (!(resolved instanceof Condition.Constant constant)) {
                open.add(resolved);
            } else if (constant.value() == decisive) {
                return resolved;
            }
        }
        return open.isEmpty() ? new Condition.Constant(!decisive) : open.size() == 1 ? open.get(0) : joined.apply(open);
    }

    /** The parser lets two values without a column meet only as a test of the reader's name, in which letter case does not count. */
    private Condition resolveComparison(Condition.Comparison comparison) {
        Operand left = resolve(comparison.left());
        Operand right = resolve(comparison.right());
        if (left instanceof Operand.Literal one && right instanceof Operand.Literal other) {
            return new Condition.Constant(Name.fold(one.text()).equals(Name.fold(other.text()))
                    == comparison.operator().equals("="));
        }
        return new Condition.Comparison(left, comparison.operator(), right);
    }

    private Operand resolve(Operand operand) {
        return operand instanceof Operand.CurrentUser
                ? new Operand.Literal(Operand.Form.STRING, name.toString())
                : operand;
    }
}
