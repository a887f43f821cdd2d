package io.keydesk.cli.grantfile;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * This record is one change that a grants file asks for, other than a grant or a revoke.
 *
 * @param sign is + for something new, ~ for another value, - for a removal, and ? for something that only --prune would remove
 * @param action is null if the step is only shown, or is made together with others
 */
record Step(char sign, String text, @Nullable Runnable action) {
    static Step extra(boolean prune, String text, @Nullable Runnable removal) {
        return prune ? new Step('-', text, removal) : new Step('?', text, null);
    }

    static List<Step> withSign(char sign, List<Step> steps) {
        return steps.stream().filter(step -> step.sign == sign).toList();
    }

    static void runAll(List<Step> steps) {
        steps.stream().map(Step::action).filter(Objects::nonNull).forEach(Runnable::run);
    }

    @Override
    public String toString() {
        return sign + " " + text;
    }
}
