package io.keydesk.cli.moving;

import io.keydesk.cli.shell.Securable;
import java.util.List;
import java.util.function.Supplier;

/**
 * One thing that the source holds.
 *
 * @param needs the objects that must be in place first
 * @param decide looks at both catalogs, and changes neither
 */
record Item(Securable object, List<Securable> needs, Supplier<Decision> decide) {
    static Item of(Securable object, Supplier<Decision> decide) {
        return new Item(object, object.above(), decide);
    }

    static Item skipped(Securable object, String why) {
        return new Item(object, List.of(), () -> Decision.skip(why));
    }
}
